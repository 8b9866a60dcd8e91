// Events a second through `POST /api/event` on each store, and the service's memory over a million of them.
// `bun bench/throughput.ts [EVENTS]`. The client, the nodes and PostgreSQL all share this machine's cores.
import { Database } from "bun:sqlite"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { Client } from "@tenure/client"
import { startPostgres } from "../../core/test/postgres/server"
import { Compile } from "../src/executable/compile"
import { type Sent, serve, type Served } from "../test/fleet"

const EVENTS = Number(process.argv[2] ?? 1_000_000)
const SENDERS = 6
const SESSIONS_PER_BATCH = 5
const STEPS_PER_SESSION = 25
const OUTPUT = "export const total = items.reduce((sum, item) => sum + item.price, 0)\n".repeat(8)

const root = mkdtempSync(join(tmpdir(), "tenure-bench-"))
const tenure = [await Compile.executable()]
let sessions = 0

/** Five whole sessions, each of a prompt, 25 steps with a tool call, and its end: 510 events. */
function batch(): Sent[] {
  return Array.from({ length: SESSIONS_PER_BATCH }, () => {
    const origin = {
      host: "opencode",
      session: `s${sessions++}`,
      directory: root,
      model: "anthropic/claude-sonnet-4-5",
    }
    const steps = Array.from({ length: STEPS_PER_SESSION }, (_, step) => [
      { type: "step.start" },
      { type: "step.end", tokens: { input: 200, cache_read: 9000 + step * 300, cache_write: 300, output: 80 } },
      { type: "tool.start", call: `c${step}`, tool: "read", input: { filePath: `src/file-${step}.ts` } },
      { type: "tool.end", call: `c${step}`, output: `// file ${step}\n${OUTPUT}` },
    ])
    const events = [{ type: "prompt", text: "Fix the build" }, ...steps.flat(), { type: "end", reason: "run" }]
    return events.map((event) => ({ id: crypto.randomUUID(), ...origin, ...event }) as Sent)
  }).flat()
}

async function send(nodes: readonly Served[], events: number): Promise<number> {
  let sent = 0
  const sender = async (_: unknown, index: number): Promise<void> => {
    while (sent < events) {
      const next = batch()
      sent += next.length
      await nodes[index % nodes.length]!.client.event.send({ events: next })
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, sender))
  return sent
}

async function usage(client: Client): Promise<{ seconds: number; mb: number }> {
  const text = await client.service.metrics()
  const read = (name: string): number => Number(new RegExp(`^${name} (.*)`, "m").exec(text)![1])
  return { seconds: read("process_cpu_seconds_total"), mb: Math.round(read("process_resident_memory_bytes") / 2 ** 20) }
}

async function measure(count: number, env: object, events: number) {
  const start = (): Promise<Served> => {
    const home = mkdtempSync(join(root, "home-"))
    return serve(
      { home, env: { HOME: root, USERPROFILE: root, TE_HOME: home, SYSTEMROOT: process.env.SYSTEMROOT } },
      env,
      [],
      tenure,
    )
  }
  const nodes = await Promise.all(Array.from({ length: count }, start))
  try {
    const began = performance.now()
    const memory: number[] = []
    let sent = 0
    for (let tenth = 1; tenth <= 10; tenth++) {
      sent += await send(nodes, (events * tenth) / 10 - sent)
      memory.push((await usage(nodes[0]!.client)).mb)
    }
    const seconds = (performance.now() - began) / 1000
    const used = await Promise.all(nodes.map(({ client }) => usage(client)))
    return {
      events: sent,
      "a second": Math.round(sent / seconds),
      "a second of Tenure's CPU": Math.round(sent / used.reduce((sum, node) => sum + node.seconds, 0)),
      "MB resident, at each tenth": memory.join(" "),
    }
  } finally {
    await Promise.all(nodes.map((node) => node.kill()))
  }
}

/** The floor of the cost: the same events put into a table, with no HTTP, checks, redaction, prices or hand-overs. */
function bareInserts(events: number) {
  using db = new Database(join(root, "bare.db"))
  db.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE event (id TEXT UNIQUE, body TEXT)")
  const insert = db.query("INSERT INTO event VALUES (?, ?)")
  const store = db.transaction(
    (next: Sent[]) => next.map((event) => insert.run(event.id, JSON.stringify(event))).length,
  )
  const began = performance.now()
  let sent = 0
  while (sent < events) sent += store(batch())
  return { events: sent, "a second": Math.round((sent * 1000) / (performance.now() - began)) }
}

const postgres = await startPostgres({ fsync: true })
try {
  const onPostgres = async (nodes: number) => measure(nodes, { TE_DATABASE_URL: await postgres.database() }, EVENTS)
  console.table({
    "bare SQLite inserts": bareInserts(EVENTS),
    "SQLite, 1 node": await measure(1, {}, EVENTS),
    "PostgreSQL, 1 node": await onPostgres(1),
    "PostgreSQL, 3 nodes": await onPostgres(3),
  })
} finally {
  await postgres.stop()
  rmSync(root, { recursive: true, force: true })
}
