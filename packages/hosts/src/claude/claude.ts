export * as Claude from "./claude"
import { existsSync } from "node:fs"
import type { Adapter } from "../adapter"
import { ClaudeDialect } from "./dialect"
import { ClaudeEvents } from "./events"
import { ClaudeFolder } from "./folder"
import { ClaudeOneShot } from "./one-shot"
import { ClaudeTranscript } from "./transcript"
import { ClaudeWiring } from "./wiring"

export const adapter: Adapter.Interface = {
  name: ClaudeEvents.HOST,
  followsSessionModel: false,
  defaultSideModel: "haiku",
  toollessSideCalls: true,
  present: (env) => existsSync(ClaudeFolder.locate(env)) || Bun.which("claude", { PATH: env.PATH ?? "" }) !== null,
  install: ClaudeWiring.install,
  uninstall: ClaudeWiring.uninstall,
  doctor: ClaudeWiring.doctor,
  oneShot: ClaudeOneShot.run,
  hooks: ClaudeDialect.dialect,
  transcript: ClaudeTranscript.format,
}
