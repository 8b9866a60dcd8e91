export * as Copilot from "./copilot"
import { existsSync } from "node:fs"
import type { Adapter } from "../adapter"
import { CopilotDialect } from "./dialect"
import { CopilotOneShot } from "./one-shot"
import { CopilotPaths } from "./paths"
import { CopilotTranscript } from "./transcript"
import { CopilotWiring } from "./wiring"

export const adapter: Adapter.Interface = {
  name: CopilotPaths.NAME,
  followsSessionModel: false,
  toollessSideCalls: true,
  present: (env) => existsSync(CopilotPaths.folder(env)) || Bun.which("copilot", { PATH: env.PATH ?? "" }) !== null,
  install: CopilotWiring.install,
  uninstall: CopilotWiring.uninstall,
  doctor: CopilotWiring.doctor,
  oneShot: CopilotOneShot.run,
  hooks: CopilotDialect.dialect,
  transcript: CopilotTranscript.format,
}
