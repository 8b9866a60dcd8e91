export * as GeminiStage from "./stage"
import type { Binary } from "../rehearsal/binary"
import { Player } from "../rehearsal/player"
import type { Sandbox } from "../rehearsal/sandbox"
import { GeminiPaths } from "./paths"

export const PIN: Binary.Pin = { package: "@google/gemini-cli", version: "0.72.0", bin: "gemini" }

const MODEL = "gemini-2.5-pro"

const SETTINGS = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  // The host's own detector would end a scripted loop before Tenure has seen it.
  model: { disableLoopDetection: true },
}

export async function create(sandbox: Sandbox.Interface, modelUrl: string): Promise<Player.Interface> {
  const program = await Player.provide(sandbox, PIN)
  Object.assign(sandbox.env, { GEMINI_API_KEY: "scripted-model-key", GOOGLE_GEMINI_BASE_URL: modelUrl })
  sandbox.write(GeminiPaths.settings(sandbox.env), JSON.stringify(SETTINGS, null, 2))
  const command = ["node", program, "--skip-trust", "--yolo", "--model", MODEL]
  return {
    model: MODEL,
    otherModel: "gemini-2.5-flash-lite",
    shell: (text) => ({ name: "run_shell_command", args: { command: text } }),
    read: (path) => ({ name: "read_file", args: { file_path: path } }),
    run: (prompt, { resume, ...options } = {}) =>
      sandbox.run([...command, ...(resume ? ["--resume", "latest"] : []), "--prompt", prompt], options),
  }
}
