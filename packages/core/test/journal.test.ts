import { expect } from "bun:test"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Journal } from "../src/journal/journal"
import { coreTest, event, send, sessions, START, step } from "./harness"

coreTest("an exact retry counts once, whatever the order of its keys", function* () {
  const first = step(100, 10)
  expect(yield* send(first, first)).toEqual({ stored: 1, repeated: 1 })
  expect(yield* send(Object.fromEntries(Object.entries(first).reverse()))).toEqual({ stored: 0, repeated: 1 })
  expect((yield* sessions)[0].tokens.input).toBe(100)
})

coreTest("other content under a known ID is a conflict, and its batch stores nothing", function* () {
  yield* send(step(100, 0, { id: "taken" }))
  const error = yield* Effect.flip(send(step(5), step(200, 0, { id: "taken" })))
  expect(error).toMatchObject({ _tag: "Core.Conflict", message: expect.stringContaining('"taken"') })
  expect((yield* sessions)[0].tokens.input).toBe(100)
})

coreTest("under one request key the latest figures win, also when they come first", function* () {
  yield* send(step(20, 2, { request: "m1", at: START - 3 }))
  yield* send(step(20, 310, { request: "m1", at: START - 1 }))
  yield* send(step(20, 2, { request: "m1", at: START - 2 }))
  expect((yield* sessions)[0].tokens).toMatchObject({ input: 20, output: 310 })
})

coreTest("an unknown price is absent, never zero", function* () {
  yield* send(
    step(100, 0, { model: "acme/unheard-of", cost: 0 }),
    step(100, 0, { session: "s2", model: "acme/unheard-of", cost: 0.5 }),
  )
  expect(Object.fromEntries((yield* sessions).map(({ id, cost }) => [id, cost]))).toEqual({ s1: undefined, s2: 0.5 })
})

coreTest("two hosts may use one session ID", function* () {
  yield* send(step(1), step(2, 0, { host: "claude" }))
  expect((yield* sessions).length).toBe(2)
})

coreTest("sessions that name each other as parent stay one family", function* () {
  yield* send(
    step(1, 0, { parent: "s2" }),
    step(2, 0, { session: "s2", parent: "s1" }),
    step(4, 0, { session: "s3", parent: "s3" }),
  )
  expect((yield* sessions).map(({ tokens }) => tokens.input).sort((a, b) => a - b)).toEqual([3, 4])
})

coreTest("secrets and variables that are no settings are never stored", function* () {
  const sql = yield* SqlClient
  yield* send(
    event("prompt", {
      text: "run DB_PASSWORD=pw-test-4471 npm test",
      settings: { api_key: "pw-test-4471", shadow: "1" },
    }),
  )
  const stored = JSON.stringify([yield* sql`SELECT * FROM event`, yield* sql`SELECT * FROM session`])
  expect(stored).toContain("DB_PASSWORD")
  expect(stored).not.toContain("pw-test-4471")
})

coreTest("resume: false admits without waking", function* () {
  const journal = yield* Journal.Service
  let wakes = 0
  journal.listen(() => Effect.sync(() => wakes++))
  yield* journal.admit([event("prompt")], { resume: false })
  expect(wakes).toBe(0)
  yield* journal.admit([event("prompt"), event("prompt")])
  expect(wakes).toBe(1)
})
