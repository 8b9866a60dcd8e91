// Import and reports beside ccusage on 1 GB of history, then reports over 100,000 sessions.
import { readFileSync, rmSync } from "node:fs"
import { Connect } from "@tenure/client/link/connect"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import { Yardstick } from "@tenure/hosts/rehearsal/yardstick"
import { Compile } from "../src/executable/compile"
import { Ccusage } from "./ccusage"
import { ClaudeHistory } from "./claude-history"

const HISTORY_BYTES = 1e9
const STEPS = 50
const SESSIONS = 100_000
const ROUNDS = 3
const REPEATS = 7
const WATCH_MS = 20

const [tenure, ccusage] = [await Compile.executable(), await Ccusage.program()]

interface Run {
  readonly ms: number
  readonly cpuMs: number
  readonly bytes: number
  /** The most that the command held at one time, plus the service's peak until then. */
  readonly withServiceBytes: number
  readonly out: string
}

/** Read from Linux while the process lives, since a child's own count starts at its parent's. 0 elsewhere. */
function memory(pid: number | undefined): { readonly now: number; readonly peak: number } {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8")
    const bytes = (field: RegExp): number => Number(field.exec(status)?.[1] ?? 0) * 1024
    return { now: bytes(/VmRSS:\s*(\d+)/), peak: bytes(/VmHWM:\s*(\d+)/) }
  } catch {
    return { now: 0, peak: 0 }
  }
}

const servicePeak = (tenureHome: string): number => memory(DaemonFile.read(tenureHome)?.pid).peak

async function run({ env, project, tenureHome }: Sandbox.Interface, ...command: string[]): Promise<Run> {
  const began = performance.now()
  const child = Bun.spawn(command, { env, cwd: project, stderr: "inherit" })
  let bytes = 0
  let withServiceBytes = 0
  const watch = setInterval(() => {
    const { now, peak } = memory(child.pid)
    bytes = Math.max(bytes, peak)
    withServiceBytes = Math.max(withServiceBytes, now + servicePeak(tenureHome))
  }, WATCH_MS)
  const [out, exit] = await Promise.all([child.stdout.text(), child.exited])
  clearInterval(watch)
  if (exit !== 0) throw new Error(`${command.join(" ")} failed`)
  const cpuMs = Number(child.resourceUsage()!.cpuTime.total) / 1000
  return { ms: performance.now() - began, cpuMs, bytes, withServiceBytes, out }
}

const median = (runs: readonly Run[]): number => Yardstick.summarise(runs.map(({ ms }) => ms)).p50
const cpu = (runs: readonly Pick<Run, "cpuMs">[]): number => Math.round(Math.min(...runs.map(({ cpuMs }) => cpuMs)))
const megabytes = (runs: readonly Pick<Run, "bytes">[]): number =>
  Math.round(Math.max(...runs.map(({ bytes }) => bytes)) / 1e6)

async function repeat(sandbox: Sandbox.Interface, command: string): Promise<Run[]> {
  const runs: Run[] = []
  while (runs.length < REPEATS) runs.push(await run(sandbox, tenure, ...command.split(" ")))
  return runs
}

async function serviceUse({ tenureHome }: Sandbox.Interface): Promise<Pick<Run, "bytes" | "cpuMs">> {
  const { client } = (await Connect.running(tenureHome))!
  const seconds = /^process_cpu_seconds_total (.*)/m.exec(await client.service.metrics())![1]
  return { bytes: servicePeak(tenureHome), cpuMs: Number(seconds) * 1000 }
}

async function besideCcusage(): Promise<void> {
  await using sandbox = Sandbox.create()
  sandbox.defer(() => sandbox.run([tenure, "stop"]))
  const history = ClaudeHistory.write(sandbox.home, HISTORY_BYTES, STEPS)
  const [passes, imports, services]: [Run[], Run[], Pick<Run, "bytes" | "cpuMs">[]] = [[], [], []]
  for (let round = 0; round < ROUNDS; round++) {
    await run(sandbox, tenure, "stop")
    rmSync(sandbox.tenureHome, { recursive: true, force: true })
    passes.push(await run(sandbox, ccusage, "claude", ...Ccusage.DAILY))
    imports.push(await run(sandbox, tenure, "import", "--json"))
    services.push(await serviceUse(sandbox))
  }
  const row = (runs: readonly Run[]) => ({
    ms: Math.round(median(runs)),
    "times ccusage": Number((median(runs) / median(passes)).toFixed(3)),
    "CPU ms": cpu(runs),
    "peak MB": megabytes(runs),
  })
  console.log(`${(history.bytes / 1e9).toFixed(2)} GB: ${history.sessions} sessions of ${STEPS} requests`)
  console.table({
    [`ccusage ${Ccusage.PIN.version}, one pass`]: row(passes),
    "tenure import, the first": row(imports),
    "  its service": { "CPU ms": cpu(services), "peak MB": megabytes(services) },
    "  both at once": { "peak MB": megabytes(imports.map(({ withServiceBytes }) => ({ bytes: withServiceBytes }))) },
    "tenure import, again": row(await repeat(sandbox, "import")),
    "tenure report": row(await repeat(sandbox, "report")),
  })
  const [{ total }, peer] = [JSON.parse(imports[0]!.out), Ccusage.totals(passes[0]!.out)]
  console.table({
    ccusage: { ...peer.tokens, usd: peer.cost.toFixed(2) },
    tenure: { ...total.tokens, usd: total.cost.toFixed(2) },
  })
}

async function manySessions(): Promise<void> {
  await using sandbox = Sandbox.create()
  sandbox.defer(() => sandbox.run([tenure, "stop"]))
  await run(sandbox, tenure, "status")
  const { client } = (await Connect.running(sandbox.tenureHome))!
  const began = Date.now() - 366 * 86_400_000
  // Two requests ten minutes apart, so that each session has an expired cache too.
  const eventsOf = (index: number) =>
    [0, 1].map((step) => ({
      type: "step.end",
      id: `${index}.${step}`,
      host: ["claude", "opencode"][(index >> 5) % 2],
      session: `session-${index}`,
      directory: `${sandbox.project}/${index % 20}`,
      model: ["claude-sonnet-4-5", "claude-haiku-4-5", "gpt-5"][index % 3],
      at: began + Math.floor((index * 365 * 86_400_000) / SESSIONS) + step * 600_000,
      tokens: { input: 10, cache_read: 0, cache_write: 20_000, output: 300 },
    }))
  for (let first = 0; first < SESSIONS; first += 1000) {
    const events = Array.from({ length: 1000 }, (_, offset) => eventsOf(first + offset)).flat()
    await client.history.add({ detail: "usage", parts: [{ mark: { source: "bench" }, events }] })
  }
  const summing = await run(sandbox, tenure, "report")
  const start = median(await repeat(sandbox, "--version"))
  const row = (ms: number) => ({ ms: Math.round(ms), "over the CLI's start": Math.round(ms - start) })
  const rows: Record<string, object> = {
    "tenure --version": row(start),
    "the first sum, which ends an import": row(summing.ms),
  }
  for (const by of ["day", "month", "project", "model", "host", "session"]) {
    rows[`tenure report --by ${by}`] = row(median(await repeat(sandbox, `report --by ${by}`)))
  }
  for (const flags of ["--sort cost", "--csv"]) {
    rows[`tenure report --by session ${flags}`] = row(
      (await run(sandbox, tenure, ...`report --by session ${flags}`.split(" "))).ms,
    )
  }
  console.log(`${SESSIONS} sessions in 20 projects, over a year`)
  console.table(rows)
}

const only = process.argv[2]
if (only !== "sessions") await besideCcusage()
if (only !== "import") await manySessions()
