// bun bench/facts.ts
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Tenure } from "../src/tenure"

const SIZES = [5, 5000]
const SAMPLES = 400
const BATCH_SESSIONS = 250

const top = realpathSync(mkdtempSync(join(tmpdir(), "tenure-bench-")))
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!

const notFound = (n: number) => ({
  input: { command: `test-${n} a` },
  output: `bash: test-${n}: command not found`,
  exit: 127,
})

/** Each past session has a lesson of its own that rests on a file, so the larger project holds all the facts it can. */
function session(directory: string, n: number) {
  writeFileSync(join(directory, "bin", `test-${n}`), "")
  const origin = { host: "bench", session: `past-${n}`, directory }
  // Later detours cost more, so the last one is sure to be kept.
  const costly = { ...notFound(n), output: `${notFound(n).output}\n${" ".repeat(n)}` }
  const calls = [costly, { input: { command: `bin/test-${n} a` }, output: "ok", exit: 0 }]
  return [
    ...calls.flatMap(({ input, ...end }, index) => [
      { ...origin, id: `${n}-${index}-start`, type: "tool.start" as const, call: `c${index}`, tool: "bash", input },
      { ...origin, id: `${n}-${index}-end`, type: "tool.end" as const, call: `c${index}`, ...end },
    ]),
    { ...origin, id: `${n}-end`, type: "end" as const, reason: "exit" as const },
  ]
}

async function seed(sessions: number) {
  const [home, directory] = [join(top, `home-${sessions}`), join(top, `project-${sessions}`)]
  mkdirSync(home)
  mkdirSync(join(directory, "bin"), { recursive: true })
  const tenure = await Tenure.start({ home })
  const all = Array.from({ length: sessions }, (_, n) => session(directory, n))
  for (let at = 0; at < sessions; at += BATCH_SESSIONS)
    await tenure.client.event.send({ events: all.slice(at, at + BATCH_SESSIONS).flat() })
  const facts = () => tenure.client.fact.list({ directory })
  while (!(await facts()).some(({ evidence }) => evidence[0]?.session === `past-${sessions - 1}`)) await Bun.sleep(200)
  return { ...tenure, sessions, directory, facts: (await facts()).length }
}

const projects: Awaited<ReturnType<typeof seed>>[] = []
for (const size of SIZES) projects.push(await seed(size))

type Probe = (project: (typeof projects)[number], session: string) => Promise<unknown>
const plan: Probe = ({ client, directory }, session) => client.plan.next({ host: "bench", session, directory })
const probes: Record<string, Probe> = {
  "first plan, ms": plan,
  "later plan, ms": plan,
  "fix for a failure, ms": ({ client, directory, sessions }, session) =>
    client.fact.fix({ host: "bench", session, directory, tool: "bash", ...notFound(sessions - 1) }),
}

// Interleaved, so that a change in load falls on each alike.
const samples = projects.map(() => Object.keys(probes).map((): number[] => []))
for (let sample = 0; sample < SAMPLES; sample++)
  for (const [row, project] of projects.entries())
    for (const [column, probe] of Object.values(probes).entries()) {
      const began = performance.now()
      await probe(project, `new-${sample}`)
      samples[row]![column]!.push(performance.now() - began)
    }

console.log(`Median of ${SAMPLES}, over HTTP, on SQLite`)
console.table(
  projects.map(({ sessions, facts }, row) => ({
    "past sessions": sessions,
    facts,
    ...Object.fromEntries(Object.keys(probes).map((name, column) => [name, median(samples[row]![column]!).toFixed(2)])),
  })),
)
for (const project of projects) await project.close()
rmSync(top, { recursive: true })
