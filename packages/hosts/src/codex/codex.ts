export * as Codex from "./codex"
import { existsSync } from "node:fs"
import type { Adapter } from "../adapter"
import { CodexDialect } from "./dialect"
import { CodexEvents } from "./events"
import { CodexFolder } from "./folder"
import { CodexOneShot } from "./one-shot"
import { CodexTranscript } from "./transcript"
import { CodexWiring } from "./wiring"

export const adapter: Adapter.Interface = {
  name: CodexEvents.HOST,
  followsSessionModel: false,
  toollessSideCalls: true,
  present: (env) => existsSync(CodexFolder.locate(env)) || Bun.which("codex", { PATH: env.PATH ?? "" }) !== null,
  install: CodexWiring.install,
  uninstall: CodexWiring.uninstall,
  doctor: CodexWiring.doctor,
  oneShot: CodexOneShot.run,
  hooks: CodexDialect.dialect,
  transcript: CodexTranscript.format,
}
