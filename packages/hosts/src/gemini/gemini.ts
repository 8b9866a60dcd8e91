export * as Gemini from "./gemini"
import { existsSync } from "node:fs"
import type { Adapter } from "../adapter"
import { GeminiDialect } from "./dialect"
import { GeminiOneShot } from "./one-shot"
import { GeminiPaths } from "./paths"
import { GeminiTranscript } from "./transcript"
import { GeminiWiring } from "./wiring"

export const adapter: Adapter.Interface = {
  name: GeminiPaths.NAME,
  followsSessionModel: false,
  // The host's alias. Its `auto` spends a request on choosing, and may choose the dearest model.
  defaultSideModel: "flash",
  toollessSideCalls: true,
  // Other tools of Google's keep files in the same folder.
  present: (env) => existsSync(GeminiPaths.settings(env)) || Bun.which("gemini", { PATH: env.PATH ?? "" }) !== null,
  install: GeminiWiring.install,
  uninstall: GeminiWiring.uninstall,
  doctor: GeminiWiring.doctor,
  oneShot: GeminiOneShot.run,
  hooks: GeminiDialect.dialect,
  transcript: GeminiTranscript.format,
}
