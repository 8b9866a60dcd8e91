import { expect } from "bun:test"
import type { Report } from "@tenure/schema/report"
import { Effect } from "effect"
import { Accounts } from "../src/context/saving/accounts"
import { Importer } from "../src/import/importer"
import { Reports } from "../src/report/reports"
import { SqlClient } from "effect/sql/SqlClient"
import { coreTest, event, pass, send, set, START } from "./harness"

const report = Reports.Service.use((reports) => reports.get({}))
const waste = Effect.map(
  report,
  (info) => Object.fromEntries(info.waste.map((one) => [one.kind, one])) as Record<Report.WasteKind, Report.Waste>,
)

/** Each request reads 100,000 tokens from the cache, at $1 a million: $0.10. */
const prices = set("prices", '{"m": {"input": 10, "cache_read": 1, "output": 0}}')
const tokens = { input: 0, cache_read: 100_000, cache_write: 0, output: 1 }

let clock = 0
const timed = (type: string, fields: object) => event(type, { at: START - 1e6 + clock++, model: "m", ...fields })
const turn = (session: string, command: string, output: string, exit = 0) => [
  timed("tool.start", { session, call: `c${clock}`, tool: "bash", input: { command } }),
  timed("tool.end", { session, call: `c${clock - 1}`, output, exit }),
  timed("step.end", { session, tokens }),
]
const finish = (session: string, ...events: object[][]) =>
  Effect.andThen(send(...events.flat(), event("end", { session, reason: "exit" })), pass(0))
const times = <A>(length: number, make: (index: number) => A) => Array.from({ length }, (_, index) => make(index))

coreTest("a loop costs the requests from the guard's first suspicion on", function* () {
  yield* prices
  yield* finish("s1", ...times(10, () => turn("s1", "ls plugins", "a b")))
  expect((yield* waste).loops).toMatchObject({ count: 1, cost: 0.8 })
  expect((yield* report).studied_cost).toBe(1)
})

coreTest("a failure is waste from the second time that a project meets it", function* () {
  yield* prices
  const failing = (session: string) => turn(session, "pytest", "sh: pytest: command not found", 127)
  yield* finish("s1", failing("s1"), turn("s1", "grep x y", "", 1), turn("s1", "grep x y", "", 1))
  expect((yield* waste).repeated_failures.count).toBe(0)
  yield* finish("s2", failing("s2"))
  expect((yield* waste).repeated_failures).toMatchObject({ count: 1, cost: 0.1 })
})

coreTest("output is stale after ten requests, across hand-overs and up to a compaction", function* () {
  yield* prices
  const idle = (count: number) => times(count, () => timed("step.end", { tokens }))
  yield* finish("s1", turn("s1", "cat log", "x".repeat(40_000)), idle(9))
  expect((yield* waste).stale_output.tokens).toBe(0)
  yield* finish("s1", idle(3), [timed("step.end", { tokens, purpose: "compaction" })], idle(3))
  expect((yield* waste).stale_output).toMatchObject({ count: 1, tokens: 30_000, cost: 0.03 })
})

coreTest("unused tools cost their share of each request, less what hiding them saved", function* () {
  yield* prices
  const sql = yield* SqlClient
  const offers = JSON.stringify(["bash", "read", "webfetch"].map((name) => ({ name, chars: 4000 })))
  const row = {
    session: "opencode:s1",
    root: "opencode:s1",
    project: "p",
    host: "opencode",
    at: 0,
    offers,
    steps: 0,
    learnt: 0,
  }
  yield* sql`INSERT INTO context_session ${sql.insert(row)}`
  yield* finish("s1", ...times(5, (index) => turn("s1", `echo ${index}`, `${index}`)))
  expect((yield* waste).unused_tools).toMatchObject({ count: 1, tokens: 5000, cost: 0.005 })
  const tools = { tokens: 2000, gross: 0.002, rewrite_cost: 0, recalls: 0, recall_cost: 0 }
  yield* (yield* Accounts.Service).book({
    session: "opencode:s1",
    at: START,
    shadow: false,
    steps: 5,
    tallies: { tools },
  })
  expect((yield* waste).unused_tools).toMatchObject({ tokens: 3000, cost: 0.003 })
  expect((yield* report).savings).toMatchObject({ gross: 0.002, net: 0.002 })
})

coreTest("what trimming would have saved is estimated for an imported session alone", function* () {
  yield* prices
  const noisy = (session: string) =>
    turn(session, "npm install", times(300, (index) => `\u001b[32mfetched\u001b[0m package ${index}`).join("\n"))
  yield* finish("live", noisy("live"))
  expect((yield* report).would_save).toBe(0)
  yield* (yield* Importer.Service).add({ detail: "all", parts: [{ mark: { source: "a" }, events: noisy("old") }] })
  yield* pass(0)
  expect((yield* report).would_save).toBeGreaterThan(0)
})
