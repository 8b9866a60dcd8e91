// The executable with 10 and with 10,000 live sessions: what each command takes, and what the service uses while idle.
import type { Client } from "@tenure/client"
import { Connect } from "@tenure/client/link/connect"
import { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import { Yardstick } from "@tenure/hosts/rehearsal/yardstick"
import { Compile } from "../src/executable/compile"

const SIZES = [10, 10_000]
const REPEATS = 15
const SETTLE_MS = 10_000
const IDLE_MS = 30_000
const COMMANDS = [
  "--version",
  "status",
  "sessions",
  "sessions --json",
  "config",
  "doctor",
  "side-calls",
  "guard",
  "facts",
  "tools",
  "report",
]

const tenure = await Compile.executable()
await using sandbox = Sandbox.create()
sandbox.defer(() => sandbox.run([tenure, "stop"]))

async function run(command: string): Promise<void> {
  const { exit, stderr } = await sandbox.run([tenure, ...command.split(" ")])
  if (exit !== 0) throw new Error(`tenure ${command}: ${stderr}`)
}

async function median(action: () => Promise<unknown>, before?: () => Promise<unknown>): Promise<string> {
  const samples: number[] = []
  while (samples.length < REPEATS) {
    await before?.()
    samples.push(await Yardstick.time(action))
  }
  return Yardstick.summarise(samples).p50.toFixed(0)
}

async function addSessions(client: Client, from: number, to: number): Promise<void> {
  for (let first = from; first < to; first += 100) {
    const events = Array.from({ length: Math.min(100, to - first) }, (_, offset) => {
      const origin = {
        host: "opencode",
        session: `s${first + offset}`,
        directory: sandbox.project,
        model: "anthropic/claude-sonnet-4-5",
      }
      const tokens = { input: 1200, cache_read: 9000, cache_write: 0, output: 80 }
      return [
        { ...origin, id: `${origin.session}-1`, type: "prompt" as const, text: "Fix the build" },
        { ...origin, id: `${origin.session}-2`, type: "step.end" as const, tokens },
      ]
    })
    await client.event.send({ events: events.flat() })
  }
}

async function usage(client: Client): Promise<{ readonly seconds: number; readonly bytes: number }> {
  const text = await client.service.metrics()
  const read = (name: string): number => Number(new RegExp(`^${name} (.*)`, "m").exec(text)![1])
  return { seconds: read("process_cpu_seconds_total"), bytes: read("process_resident_memory_bytes") }
}

await using yardstick = Yardstick.start()
const times: Record<string, Record<string, string>> = {}
const note = (name: string, size: number, ms: string): void => void ((times[name] ??= {})[`${size} sessions, ms`] = ms)

for (const [index, size] of SIZES.entries()) {
  await run("status")
  const { client } = (await Connect.running(sandbox.tenureHome))!
  await addSessions(client, SIZES[index - 1] ?? 0, size)
  if (size === SIZES.at(-1)) {
    await Bun.sleep(SETTLE_MS)
    const before = await usage(client)
    await Bun.sleep(IDLE_MS)
    const after = await usage(client)
    const share = ((after.seconds - before.seconds) * 100_000) / IDLE_MS
    console.log(
      `Idle with ${size} sessions on their timers: ${share.toFixed(2)}% of a core, ${(after.bytes / 1e6).toFixed(0)} MB`,
    )
  }
  note("a minimal Node process", size, await median(() => yardstick.hook({})))
  for (const command of COMMANDS) note(`tenure ${command}`, size, await median(() => run(command)))
  note(
    "tenure status, starting the service",
    size,
    await median(
      () => run("status"),
      () => run("stop"),
    ),
  )
}
console.table(times)
