export * as PiStage from "./stage"
import { mkdirSync, symlinkSync } from "node:fs"
import { delimiter, join } from "node:path"
import type { Binary } from "../rehearsal/binary"
import { Player } from "../rehearsal/player"
import type { Sandbox } from "../rehearsal/sandbox"
import { PiPaths } from "./paths"

const PACKAGE = "@earendil-works/pi-coding-agent"

/** 1.x needs Node 22, and runs here on Bun, as its own single executable does. 0.74 is what npm gives Node 20. */
export const PINS = {
  bun: { package: PACKAGE, version: "1.12.0", bin: "pi" },
  node: { package: PACKAGE, version: "0.74.2", bin: "pi" },
} as const satisfies Record<string, Binary.Pin>

function useBunAsNode(sandbox: Sandbox.Interface): void {
  const folder = join(sandbox.root, "bun-as-node")
  mkdirSync(folder)
  symlinkSync(process.execPath, join(folder, "node"))
  sandbox.env.PATH = folder + delimiter + sandbox.env.PATH
}

export async function create(
  sandbox: Sandbox.Interface,
  modelUrl: string,
  runtime: keyof typeof PINS = "bun",
): Promise<Player.Interface> {
  const program = await Player.provide(sandbox, PINS[runtime])
  if (runtime === "bun") useBunAsNode(sandbox)
  sandbox.env.PI_OFFLINE = "1"
  const cost = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 }
  const models = ["paid", "usual", "other"].map((id) => ({ id, cost }))
  const mock = { baseUrl: `${modelUrl}/v1`, api: "openai-completions", apiKey: "scripted-model-key", models }
  const folder = PiPaths.folder(sandbox.env)
  sandbox.write(join(folder, "models.json"), JSON.stringify({ providers: { mock } }))
  sandbox.write(join(folder, "settings.json"), JSON.stringify({ defaultProvider: "mock", defaultModel: "usual" }))
  return {
    model: "mock/paid",
    otherModel: "mock/other",
    shell: (command) => ({ name: "bash", args: { command } }),
    read: (path) => ({ name: "read", args: { path } }),
    run: (prompt, { resume, ...options } = {}) =>
      sandbox.run(
        ["node", program, "--model", "mock/paid", ...(resume ? ["--continue"] : []), "--print", prompt],
        options,
      ),
  }
}
