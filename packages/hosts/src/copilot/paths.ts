export * as CopilotPaths from "./paths"
import { join } from "node:path"
import { Adapter } from "../adapter"

export const NAME = "copilot"

export const folder = (env: NodeJS.ProcessEnv): string => env.COPILOT_HOME || join(Adapter.userHome(env), ".copilot")

export const settings = (env: NodeJS.ProcessEnv): string => join(folder(env), "settings.json")

/** The host runs every file of this folder, so Tenure keeps one of its own there. */
export const hooks = (env: NodeJS.ProcessEnv): string => join(folder(env), "hooks", "tenure.json")

export const sessions = (env: NodeJS.ProcessEnv): string => join(folder(env), "session-state")

export const transcript = (env: NodeJS.ProcessEnv, session: string): string =>
  join(sessions(env), session, "events.jsonl")
