export * as CopilotStage from "./stage"
import { join } from "node:path"
import { Binary } from "../rehearsal/binary"
import { Player } from "../rehearsal/player"
import type { Sandbox } from "../rehearsal/sandbox"

export const PIN: Binary.Pin = { package: "@github/copilot", version: "1.0.102", bin: "copilot" }

const MODEL = "gpt-4.1"

export async function create(
  sandbox: Sandbox.Interface,
  modelUrl: string,
  pin: Binary.Pin = PIN,
): Promise<Player.Interface> {
  const program = await Player.provide(sandbox, pin)
  Object.assign(sandbox.env, {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: MODEL,
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: "scripted-model-key",
    // The program unpacks itself on its first start, which is worth doing only once.
    COPILOT_CACHE_HOME: join(Binary.cache(), "copilot-unpacked"),
  })
  return {
    model: MODEL,
    otherModel: "gpt-4.1-mini",
    shell: (command) => ({ name: "bash", args: { command, description: "A scripted command" } }),
    read: (path) => ({ name: "view", args: { path } }),
    run: (prompt, { resume, ...options } = {}) =>
      sandbox.run(
        ["node", program, "--allow-all", "--silent", ...(resume ? ["--continue"] : []), "--prompt", prompt],
        options,
      ),
  }
}
