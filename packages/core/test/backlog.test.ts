import { expect } from "bun:test"
import { Retention } from "../src/retention/retention"
import { Backlog } from "../src/team/backlog"
import { coreTest, event, MINUTE, pass, send } from "./harness"

const DAY = 24 * 60 * MINUTE

coreTest("events outlast their retention until the team has them", function* () {
  const backlog = yield* Backlog.make
  yield* backlog.begin
  yield* send(event("prompt"), event("end", { reason: "exit" }))
  yield* pass(90 * DAY)
  yield* Retention.sweep
  const page = yield* backlog.next
  expect(page.batch.events).toHaveLength(2)
  yield* backlog.acknowledge(page)
  expect((yield* backlog.next).empty).toBe(true)
})

coreTest("imported history is not sent, and an event that the team would refuse holds nothing up", function* () {
  const backlog = yield* Backlog.make
  yield* backlog.begin
  const unfit = event("tool.start", { call: "c", tool: "a\nb", input: {} })
  const fit = event("prompt")
  yield* send(event("prompt", { session: "old" }), event("end", { session: "old", reason: "imported" }), unfit, fit)
  expect(yield* backlog.next).toMatchObject({ batch: { events: [{ id: fit.id }] }, unfit: [{ id: unfit.id }] })
})
