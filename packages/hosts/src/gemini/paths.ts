export * as GeminiPaths from "./paths"
import { join } from "node:path"
import { Adapter } from "../adapter"

export const NAME = "gemini"

/** `GEMINI_CLI_HOME` stands for the user's home, not for this folder. */
export const folder = (env: NodeJS.ProcessEnv): string => join(env.GEMINI_CLI_HOME || Adapter.userHome(env), ".gemini")

export const settings = (env: NodeJS.ProcessEnv): string => join(folder(env), "settings.json")

/** Holds a folder for each project, with its sessions in `chats/`. */
export const projects = (env: NodeJS.ProcessEnv): string => join(folder(env), "tmp")
