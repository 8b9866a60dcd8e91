// The delay that the shim adds to each hook, timed inside real opencode: bun bench/shim.ts [STEPS]
import { readFileSync, renameSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { Install } from "@tenure/hosts/opencode/install"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Yardstick } from "@tenure/hosts/rehearsal/yardstick"
import { World } from "../test/e2e/world"

const STEPS = Number(process.argv[2] ?? 200)
const HOOKS = {
  "2.x": { waits: "context", reports: ["execute.before", "execute.after"] },
  "1.x": { waits: "experimental.chat.messages.transform", reports: ["tool.execute.before", "tool.execute.after"] },
}

/**
 * The installed plugin, with a stopwatch around each hook that it gives opencode. While a hook waits, opencode does
 * work of its own that was queued before and is no delay of the shim's. So at every other step that work goes first.
 */
const timedPlugin = (samplesPath: string, waits: string): string => `
import { writeFileSync } from "node:fs"
import plugin from "./untimed.js"
const samples = {}
let step = 0
const timed = (name, hook) => async (...args) => {
  const kind = name !== ${JSON.stringify(waits)} ? name : step++ === 0 ? "first" : step % 2 ? "alone" : "shared"
  if (kind === "alone") await new Promise((resume) => setImmediate(resume))
  const began = performance.now()
  await hook(...args)
  ;(samples[kind] ??= []).push(performance.now() - began)
}
const saving = (end) => () => (writeFileSync(${JSON.stringify(samplesPath)}, JSON.stringify(samples)), end())
const domain = (given) => ({ ...given, hook: (name, hook) => given.hook(name, timed(name, hook)) })
export default {
  id: plugin.id,
  setup: async (context) =>
    context.session && saving(await plugin.setup({ ...context, session: domain(context.session), tool: domain(context.tool) })),
  async server(input) {
    const { tool, dispose, ...hooks } = await plugin.server(input)
    const entries = Object.entries(hooks).map(([name, hook]) => [name, timed(name, hook)])
    return { ...Object.fromEntries(entries), tool, dispose: saving(dispose) }
  },
}`

await using yardstick = Yardstick.start()
const baseline: number[] = []
const cases: Record<string, number[]> = {}

for (const line of Stage.LINES) {
  await using world = await World.withOpencode(line)
  const { sandbox, model } = world
  const [plugin, samplesPath] = [Install.pluginFile(sandbox.tenureHome), join(sandbox.root, "samples.json")]
  renameSync(plugin, join(dirname(plugin), "untimed.js"))
  writeFileSync(plugin, timedPlugin(samplesPath, HOOKS[line].waits))
  for (let step = 0; step < STEPS; step++) {
    const text = Array.from({ length: 40 }, (_, row) => `export const value${step}x${row} = ${step * row}`).join("\n")
    const path = sandbox.write(`file-${step}.ts`, text)
    // The yardstick runs while opencode waits for the model, so that both meet the same machine.
    model.script(async () => {
      baseline.push(await Yardstick.time(() => yardstick.hook({ tool: "read", output: text })))
      return { calls: [{ name: "read", args: line === "2.x" ? { path } : { filePath: path } }] }
    })
  }

  const { session } = await world.finish("Read the files", { limitMs: 600_000 })

  const { calls } = (await world.session(session))!
  if (calls !== STEPS || world.faults()) throw new Error(`Tenure saw ${calls} of ${STEPS} calls. ${world.faults()}`)
  const samples = JSON.parse(readFileSync(samplesPath, "utf8")) as Record<string, number[]>
  const of = (names: string[]): number[] => names.flatMap((name) => samples[name] ?? [])
  cases[`${line}: a hook that reports`] = of(HOOKS[line].reports)
  cases[`${line}: the hook that waits`] = of(["alone"])
  cases[`${line}: the same, last quarter`] = of(["alone"]).slice(-STEPS / 8)
  cases[`${line}: the same, with opencode's queued work`] = of(["shared"])
  cases[`${line}: a session's first plan`] = of(["first"])
}

Yardstick.print(baseline, cases)
