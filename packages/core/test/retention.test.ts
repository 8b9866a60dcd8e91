import { describe, expect } from "bun:test"
import type { History } from "@tenure/schema/history"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Tools } from "../src/context/tools/tools"
import { Importer } from "../src/import/importer"
import { Journal } from "../src/journal/journal"
import { Reports } from "../src/report/reports"
import { Eraser } from "../src/retention/eraser"
import { Retention } from "../src/retention/retention"
import { coreTest, DIRECTORY, event, handovers, pass, send, sessions, set, START, step } from "./harness"

const DAY = 86_400_000
const total = Reports.Service.use((reports) => Effect.map(reports.get({}), (report) => report.total))
const forget = (what: History.Forget) => Eraser.Service.use((eraser) => eraser.forget(what))
const add = (detail: "usage" | "all", events: unknown[]) =>
  Importer.Service.use((importer) =>
    importer.add({ detail, parts: [{ mark: { source: detail, stamp: "1", cursor: "{}" }, events }] }),
  )
const stored = SqlClient.use((sql) => Effect.map(sql`SELECT id FROM event`, (rows) => rows.length))
const past = (fields: object = {}) => ({ at: START - 1000, ...fields })
const history = (fields: object = {}) => [
  event("prompt", past(fields)),
  step(100, 5, past({ cost: 1, request: "r", ...fields })),
]

describe("import", () => {
  coreTest("counts once, however often and in whichever detail", function* () {
    const events = history()
    expect(yield* add("usage", events)).toEqual({ sessions: 1, skipped: 0 })
    for (const detail of ["usage", "all", "all"] as const) expect((yield* add(detail, events)).sessions).toBe(0)
    yield* pass(DAY)
    expect(yield* sessions).toMatchObject([{ turns: 1, cost: 1, state: "handed_over", end_reason: "imported" }])
    expect(yield* handovers()).toMatchObject([{ end_reason: "imported", events: 2 }])
  })

  coreTest("adds only missing requests to a session that is live, and leaves it so", function* () {
    yield* send(event("prompt"), step(100, 5, { cost: 1, request: "r" }))
    yield* add("all", [...history(), step(1, 1, past({ cost: 2, request: "earlier" }))])
    expect(yield* sessions).toMatchObject([{ turns: 1, cost: 3, state: "live" }])
  })

  coreTest("leaves a request with the session that had it first, also when a copy comes in pieces", function* () {
    const [partial, whole] = [step(20, 2, past({ request: "m1" })), step(20, 310, past({ request: "m1" }))]
    yield* add("usage", [whole])
    yield* send({ ...partial, session: "fork" })
    yield* send({ ...whole, session: "fork" })
    expect(yield* total).toMatchObject({ requests: 1, tokens: { input: 20, output: 310 } })
    expect((yield* sessions).find(({ id }) => id === "fork")!.tokens.input).toBe(0)
  })

  coreTest("seeds tool use, so that what went unused is hidden after one live session", function* () {
    const call = (session: string, tool: string) => event("tool.start", past({ session, call: "c", tool, input: {} }))
    yield* add("all", [call("a", "bash"), call("b", "github_search"), call("c", "bash")])
    const sql = yield* SqlClient
    const offers = JSON.stringify(["bash", "github", "webfetch"].map((name) => ({ name, chars: 900 })))
    const row = {
      session: "opencode:s1",
      root: "opencode:s1",
      project: DIRECTORY,
      host: "opencode",
      at: 0,
      offers,
      steps: 0,
      learnt: 0,
    }
    yield* sql`INSERT INTO context_session ${sql.insert(row)}`
    yield* send(call("s1", "bash"), event("end", { reason: "exit" }))
    yield* pass(0)
    expect(yield* (yield* Tools.Service).hidden(DIRECTORY, "opencode")).toEqual(["webfetch"])
  })

  coreTest("skips an event that is not valid, and keeps the rest", function* () {
    expect(yield* add("usage", [null, 7, step(-1), step(1, 1, { session: "a\nb" }), step(5)])).toEqual({
      sessions: 1,
      skipped: 4,
    })
    expect((yield* total).tokens.input).toBe(5)
  })
})

describe("retention", () => {
  coreTest("drops events 30 days after their hand-over, and keeps the totals", function* () {
    const events = history()
    yield* send(...events, event("end", { reason: "exit" }))
    yield* pass(29 * DAY)
    yield* send(event("prompt"))
    yield* Retention.sweep
    expect(yield* stored).toBe(4)
    yield* pass(2 * DAY)
    yield* Retention.sweep
    expect(yield* stored).toBe(1)
    // The session goes on, and its transcript is read from the start.
    yield* (yield* Journal.Service).admit([...events, event("prompt")], { reread: true })
    yield* pass(DAY)
    expect(yield* sessions).toMatchObject([{ turns: 3, cost: 1 }])
    expect((yield* handovers()).map((handover) => handover.events)).toEqual([3, 1, 1])
    expect((yield* total).cost).toBe(1)
  })

  coreTest("knows a dropped event again that its transcript dates a moment after its hook", function* () {
    const journal = yield* Journal.Service
    const prompt = event("prompt")
    yield* journal.admit([prompt], { reread: true })
    yield* pass(DAY)
    yield* pass(31 * DAY)
    yield* Retention.sweep
    expect(yield* stored).toBe(0)
    yield* journal.admit([{ ...prompt, at: START + 300 }, event("prompt")], { reread: true })
    expect(yield* sessions).toMatchObject([{ turns: 2 }])
  })

  coreTest("is off at 0, for one project", function* () {
    yield* set("retention_days", "0", DIRECTORY)
    yield* send(event("end", { reason: "exit" }), event("end", { reason: "exit", session: "s2", directory: "/other" }))
    yield* pass(400 * DAY)
    yield* Retention.sweep
    expect(yield* stored).toBe(1)
  })
})

describe("forgetting", () => {
  coreTest("a session takes its children, and neither an import nor a late event brings it back", function* () {
    const events = [...history(), ...history({ session: "child", parent: "s1" })]
    yield* add("all", [...history({ session: "s2" }), ...events])
    expect((yield* total).cost).toBe(3)
    expect(yield* forget({ session: "s1" })).toMatchObject({ sessions: 1 })
    yield* add("usage", events)
    yield* add("all", events)
    yield* send(...events)
    expect((yield* sessions).map(({ id }) => id)).toEqual(["s2"])
    expect((yield* total).cost).toBe(1)
    expect((yield* (yield* Importer.Service).marks).map(({ cursor }) => cursor)).toEqual([undefined, undefined])
  })

  coreTest("a project covers sessions that were never imported, but not later work", function* () {
    yield* add("all", history())
    yield* forget({ project: DIRECTORY })
    yield* add("usage", history({ session: "unseen" }))
    yield* add("usage", [step(1, 1, { session: "ahead", at: Date.parse("2090-01-01") })])
    expect(yield* sessions).toEqual([])
    yield* pass(1)
    yield* send(step(1, 1, { session: "later", cost: 5 }))
    expect((yield* total).cost).toBe(5)
  })

  coreTest("refuses what is unknown, ambiguous or only a child", function* () {
    yield* send(
      event("prompt"),
      event("prompt", { host: "claude" }),
      event("prompt", { session: "child", parent: "s1" }),
    )
    const refusal = (what: History.Forget) => Effect.map(Effect.flip(forget(what)), ({ message }) => message)
    expect(yield* refusal({ session: "nope" })).toContain('No session "nope"')
    expect(yield* refusal({ session: "s1" })).toContain("Several hosts")
    expect(yield* refusal({ session: "child" })).toContain('part of session "s1"')
    expect(yield* refusal({ project: "/nowhere" })).toContain("Nothing is known")
    expect(yield* refusal({ project: DIRECTORY, host: "claude" })).toContain("either")
    expect(yield* refusal({})).toContain("either")
    expect(yield* sessions).toHaveLength(2)
  })
})
