export * as ClaudeFolder from "./folder"
import { join, resolve } from "node:path"
import { Adapter } from "../adapter"

export const locate = (env: NodeJS.ProcessEnv): string =>
  env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : join(Adapter.userHome(env), ".claude")

/** Some early versions kept their files in the XDG folder, and their history is still there. */
export function withHistory(env: NodeJS.ProcessEnv): string[] {
  const early = resolve(env.XDG_CONFIG_HOME || join(Adapter.userHome(env), ".config"), "claude")
  return env.CLAUDE_CONFIG_DIR ? [locate(env)] : [early, locate(env)]
}
