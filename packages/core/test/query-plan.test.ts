import { Database } from "bun:sqlite"
import { expect, spyOn, test } from "bun:test"
import { Effect, Layer } from "effect"
import { Core } from "../src/core"
import { Planner } from "../src/plan/planner"
import { Dispatch } from "../src/work/dispatch"
import { DIRECTORY, event, machine, send, step, stores } from "./harness"

/** The tables that hold only what is still to do, and the indexes that cover only that. */
const SMALL = /^SCAN (?:CONSTANT ROW|wanted|job\b|\w+ USING (?:COVERING )?INDEX (?:delivery_pending|side_call_open))/

test("nothing that an agent waits for reads a table that grows with history", async () => {
  const program = Effect.gen(function* () {
    const queries = spyOn(Database.prototype, "query")
    const origin = { host: "opencode", session: "s1", directory: DIRECTORY }
    yield* send(event("prompt"), step(100), event("turn.end"))
    yield* (yield* Planner.Service).next(origin)
    yield* (yield* Dispatch.Service).claim({ ...origin, kinds: ["side_call", "delivery"], wait_ms: 0 })
    const statements = new Set(
      queries.mock.calls.map(([text]) => String(text)).filter((text) => /\bWHERE\b/.test(text)),
    )
    const db = queries.mock.contexts[0] as Database
    queries.mockRestore()

    expect(statements.size).toBeGreaterThan(5)
    // The store keeps no statistics, so a plan is the same at any size.
    for (const statement of statements) {
      const steps = db.prepare<{ detail: string }, []>(`EXPLAIN QUERY PLAN ${String(statement)}`).all()
      const scans = steps.filter(({ detail }) => detail.startsWith("SCAN") && !SMALL.test(detail))
      expect(scans, String(statement)).toEqual([])
    }
  })
  const core = Core.layer.pipe(Layer.provideMerge(machine), Layer.provideMerge(await stores.SQLite()))
  await Effect.runPromise(Effect.provide(program, core))
})
