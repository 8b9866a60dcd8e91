export * as ClaudeFolder from "./folder"
import { join, resolve } from "node:path"
import { Adapter } from "../adapter"

export const locate = (env: NodeJS.ProcessEnv): string =>
  env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : join(Adapter.userHome(env), ".claude")
