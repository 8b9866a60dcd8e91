// What the agent waits for after a tool call on each host, beside a minimal Node process per hook.
// First the installed hook alone, early and late in a session. Then the real hosts, with Tenure and without.
import { ClaudeStage } from "@tenure/hosts/claude/stage"
import { CodexStage } from "@tenure/hosts/codex/stage"
import { CopilotStage } from "@tenure/hosts/copilot/stage"
import { GeminiStage } from "@tenure/hosts/gemini/stage"
import { PiStage } from "@tenure/hosts/pi/stage"
import { Yardstick } from "@tenure/hosts/rehearsal/yardstick"
import { Rehearsal } from "../src/rehearsal"
import { type Call, DRIVERS } from "./hooks/drivers"

const WARM_UP = 30
const SAMPLES = 100
const HISTORY_CALLS = 10_000
const REAL_CALLS = 30
/** A model takes far longer than this, and the service does its own work meanwhile. */
const PAUSE_MS = 5
const STAGES = { claude: ClaudeStage, codex: CodexStage, gemini: GeminiStage, copilot: CopilotStage, pi: PiStage }

/** About 2 kB that differ each time, so that the guard sees progress. */
function newCall(): Call {
  const id = crypto.randomUUID()
  const output = Array.from(
    { length: 40 },
    (_, line) => `src/${id.slice(0, 8)}.ts:${line}: export const name${line} = ${line}`,
  )
  return { id, command: `grep -rn ${id.slice(0, 8)} src`, output: output.join("\n") }
}

async function alone(): Promise<void> {
  await using rehearsal = Rehearsal.create()
  await using yardstick = Yardstick.start()
  for (const host of Object.keys(STAGES)) await rehearsal.json("install", host)
  const client = await rehearsal.client()
  const drivers = await Promise.all(
    Object.entries(DRIVERS).map(async ([name, make], at) => ({
      name,
      ...(await make(rehearsal.sandbox, `session-${at}`)),
    })),
  )

  async function measure(title: string): Promise<void> {
    const baseline: number[] = []
    const cases = Object.fromEntries(drivers.map(({ name }) => [name, [] as number[]]))
    for (let round = -WARM_UP; round < SAMPLES; round++) {
      if (round >= 0) baseline.push(await Yardstick.time(() => yardstick.hook(newCall())))
      for (const { name, prepare } of drivers) {
        await Bun.sleep(PAUSE_MS)
        const ms = await Yardstick.time(await prepare(newCall()))
        if (round >= 0) cases[name]!.push(ms)
      }
    }
    console.log(title)
    Yardstick.print(baseline, cases)
  }

  await measure("The hook alone, in a new session")
  // A hook that fails is quick too.
  const sessions = await client.session.list({})
  const whole = sessions.filter(({ calls = 0, turns = 0 }) => calls + turns === WARM_UP + SAMPLES)
  if (whole.length !== drivers.length) throw new Error(`Hooks were lost: ${JSON.stringify(sessions)}`)

  for (const { host, id: session, directory } of sessions) {
    for (let done = 0; done < HISTORY_CALLS; done += 1000) {
      const events = Array.from({ length: 1000 }, newCall).flatMap(({ id: call, command }) => [
        {
          host,
          session,
          directory,
          call,
          id: `${call}-start`,
          type: "tool.start" as const,
          tool: "bash",
          input: { command },
        },
        { host, session, directory, call, id: `${call}-end`, type: "tool.end" as const, output: call },
      ])
      await client.event.send({ events })
    }
  }
  await Bun.sleep(5000)
  await measure(`The hook alone, after ${HISTORY_CALLS} calls in each session`)
  for (const driver of drivers) await driver.close?.()
}

/** The median time from one model request to the next, which holds a tool call and its hooks. */
async function stepMs(host: keyof typeof STAGES, withTenure: boolean): Promise<number> {
  await using rehearsal = Rehearsal.create()
  const { sandbox, model } = rehearsal
  const player = await STAGES[host].create(sandbox, model.url)
  if (withTenure) await rehearsal.json("install", host)
  const gaps: number[] = []
  let answeredAt: number | undefined
  for (const { id, output } of Array.from({ length: REAL_CALLS }, newCall)) {
    const calls = [player.read(sandbox.write(`${id}.txt`, output))]
    model.script(async () => {
      if (answeredAt) gaps.push(performance.now() - answeredAt)
      await Bun.sleep(4 * PAUSE_MS)
      answeredAt = performance.now()
      return { calls }
    })
  }
  await player.run("read the files")
  return Yardstick.summarise(gaps).p50
}

async function inRealHosts(): Promise<void> {
  const rows: Record<string, object> = {}
  for (const host of Object.keys(STAGES) as (keyof typeof STAGES)[]) {
    const [without, within] = [await stepMs(host, false), await stepMs(host, true)]
    rows[host] = {
      "without, ms": without.toFixed(1),
      "with Tenure, ms": within.toFixed(1),
      "added, ms": (within - without).toFixed(1),
    }
  }
  console.log("A step of the real host, with whatever the host itself spends on running a hook")
  console.table(rows)
}

await alone()
if (!process.argv.includes("--alone")) await inRealHosts()
