// What a request waits for its plan and its cuts, with the real shim and service: bun bench/context.ts [SAMPLES]
// The host is left out, since real opencode takes minutes to reach 2,000 steps. `bench/shim.ts` times inside it.
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Exchange } from "@tenure/hosts/hook/exchange"
import { Yardstick } from "@tenure/hosts/rehearsal/yardstick"
import type { Api } from "../../plugin/src/current/api"
import { Request } from "../../plugin/src/current/request"
import { Shim } from "../../plugin/src/shim"
import { Rehearsal } from "../src/rehearsal"
import { Self } from "../src/self"

const SAMPLES = Number(process.argv[2] ?? 40)
const WARM_UP = 25
const OUTPUT_CHARS = 30_000

interface Call {
  readonly name: string
  readonly input: object
  readonly output: string
}

function text(chars: number, line: (at: number) => string): string {
  const lines: string[] = []
  for (let length = 0; length < chars; length += lines.at(-1)!.length + 1) lines.push(line(lines.length))
  return lines.join("\n")
}

const read = (seed: number, chars: number): Call => ({
  name: "read",
  input: { path: `src/module-${seed}.ts` },
  output: text(chars, (at) => `${at + 1}:     const total${at} = compute(order.items, ${seed}) + fees_${at % 40}`),
})
const log = (seed: number, chars: number): Call => ({
  name: "shell",
  input: { command: `npm test -- --shard ${seed}` },
  output: text(chars, (at) =>
    at % 150 === 149
      ? `Error: case ${at} of shard ${seed} got no answer`
      : at % 50 < 25
        ? `\u001b[32m✓\u001b[0m case ${at} of shard ${seed} adds an item to the cart`
        : `12:00:${at % 60} worker ${seed} handled the request for order ${at}`,
  ),
})
const CALLS = {
  "the plan, after a short output": (seed: number) => read(seed, 300),
  "the plan, and a 30 KB log": (seed: number) => log(seed, OUTPUT_CHARS),
  "the plan, and a 30 KB file": (seed: number) => read(seed, OUTPUT_CHARS),
}

await using yardstick = Yardstick.start()
await using rehearsal = Rehearsal.create()
const client = await rehearsal.client()
process.env.TENURE_PLAN_DEADLINE_MS = "30000"
const fail = (error: unknown): never => {
  throw error
}
const shim = Shim.create({
  target: Self.target(rehearsal.sandbox.env),
  host: { line: "2.x", context: {} as Api.Context },
  directory: rehearsal.sandbox.project,
  sides: { find: () => undefined } as unknown as Shim.Options["sides"],
  lookUp: async () => ({ model: "anthropic/claude-sonnet-4-5" }),
  log: fail,
  safely: (run) => run,
})
const tools = Object.fromEntries(
  ["read", "edit", "shell", "grep", "webfetch", "tenure_recall"].map((name) => [
    name,
    { description: "x".repeat(1500), input: {} },
  ]),
)

let serial = 0
function open(steps: number) {
  const session = shim.claim(`bench-${serial++}`)!
  const messages: Api.Message[] = [{ role: "user", content: [{ type: "text", text: "Go on" }] }]
  function add({ name, input, output }: Call): void {
    const id = `call_${serial++}`
    messages.push(
      { id: `msg_${id}`, role: "assistant", content: [{ type: "tool-call", id, name, input }] },
      { role: "tool", content: [{ type: "tool-result", id, name, result: { type: "text", value: output } }] },
    )
  }
  async function ask(): Promise<number> {
    const system = [{ type: "text", text: "You are an agent.\n".repeat(400) }]
    const request = { sessionID: session.id, system, messages: [...messages], tools: { ...tools } } as Api.Request
    // The model's time, in which the shim and the service finish what nobody waits for.
    await Bun.sleep(10)
    return Yardstick.time(() => shim.prepare(Request.view(session, request)))
  }
  // Most outputs of a session this long are short, or it would not fit a model.
  for (let step = 0; step < steps; step++) add(step % 25 === 0 ? log(serial, 4000) : read(serial, 300))
  return { add, ask }
}

const baseline: number[] = []
const cases: Record<string, number[]> = {}
for (const steps of [10, 2000]) {
  for (const [name, call] of Object.entries(CALLS)) {
    const samples: number[] = (cases[`${steps} steps: ${name}`] = [])
    let session = open(steps)
    for (let sample = 0; sample < WARM_UP + SAMPLES; sample++) {
      // A new session now and then keeps the history near its stated length.
      if (sample % (steps === 10 ? 2 : 25) === 0) {
        session = open(steps)
        const rebuilt = await session.ask()
        if (steps > 10) (cases[`${steps} steps: once, after a restart`] ??= []).push(rebuilt)
      }
      session.add(call(serial))
      const ms = await session.ask()
      if (sample < WARM_UP) continue
      samples.push(ms)
      if (sample % 2 === 0) baseline.push(await Yardstick.time(() => yardstick.hook(call(serial))))
    }
  }
}
// Claude Code has a result trimmed in the one hook that also reports it and asks for the plan.
const address = DaemonFile.read(rehearsal.sandbox.tenureHome)!
const place = { session_id: "bench", cwd: rehearsal.sandbox.project }
async function hook(payload: object): Promise<{ readonly output?: string }> {
  const { url, init } = Exchange.request(address, "claude", {}, JSON.stringify({ ...place, ...payload }))
  return (await fetch(url, init)).json() as Promise<object>
}
await hook({ hook_event_name: "SessionStart", transcript_path: rehearsal.sandbox.write("history/bench.jsonl", "") })
for (let sample = 0; sample < WARM_UP + SAMPLES; sample++) {
  const { input, output } = log(serial++, OUTPUT_CHARS)
  const call = { tool_name: "Bash", tool_use_id: `use_${serial}`, tool_input: input, tool_response: output }
  await Bun.sleep(10)
  const ms = await Yardstick.time(async () => {
    const reply = await hook({ hook_event_name: "PostToolUse", ...call, replaceable: true })
    if (!reply.output) throw new Error("The log was not trimmed.")
  })
  if (sample >= WARM_UP) (cases["Claude Code's hook, with a 30 KB log"] ??= []).push(ms)
}

const { parts } = await client.context.saving({})
if (!parts.some(({ mechanism, tokens }) => mechanism === "trim" && tokens > 0)) throw new Error("Nothing was trimmed.")
await shim.close(undefined)
Yardstick.print(baseline, cases)
