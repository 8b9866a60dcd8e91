export * as CodexFolder from "./folder"
import { join, resolve } from "node:path"
import { Adapter } from "../adapter"

export const locate = (env: NodeJS.ProcessEnv): string =>
  env.CODEX_HOME ? resolve(env.CODEX_HOME) : join(Adapter.userHome(env), ".codex")
