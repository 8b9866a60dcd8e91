export * as PiPaths from "./paths"
import { join } from "node:path"
import { Adapter } from "../adapter"

export const NAME = "pi"

/** Pi expands `~` in these variables itself. */
const expand = (path: string, env: NodeJS.ProcessEnv): string =>
  path.replace(/^~(?=$|[\\/])/, () => Adapter.userHome(env))

export const folder = (env: NodeJS.ProcessEnv): string =>
  expand(env.PI_CODING_AGENT_DIR || join("~", ".pi", "agent"), env)

/** Pi loads every file of this folder, so no config has to name it. */
export const extension = (env: NodeJS.ProcessEnv): string => join(folder(env), "extensions", "tenure.js")

export const sessions = (env: NodeJS.ProcessEnv): string =>
  expand(env.PI_CODING_AGENT_SESSION_DIR || join(folder(env), "sessions"), env)
