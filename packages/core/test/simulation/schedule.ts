import { deepStrictEqual, ok } from "node:assert"
import type { Event } from "@tenure/schema/event"
import type { Work } from "@tenure/schema/work"
import { Clock, Effect, Random } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { TestClock } from "effect/testing"
import { Errors } from "../../src/errors"
import { Timer } from "../../src/handover/timer"
import { Jobs } from "../../src/job/jobs"
import { Journal } from "../../src/journal/journal"
import { Sender } from "../../src/side-call/sender"
import { SideCalls } from "../../src/side-call/side-calls"
import { Dispatch } from "../../src/work/dispatch"
import { MINUTE, START } from "../harness"
import type { World } from "./world"

const HOUR = 60 * MINUTE
const DAY = 24 * HOUR
const MOVES = 12
const JUMPS = [1000, 3 * MINUTE, 11 * MINUTE, 11 * MINUTE, 3 * HOUR, -5 * MINUTE, -HOUR]
const TOKENS = { input: 100, cache_read: 0, cache_write: 0, output: 10 }
const SHAPES = [
  { type: "prompt", text: "go on" },
  { type: "step.start" },
  { type: "step.end", tokens: TOKENS },
  { type: "tool.start", call: "c", tool: "read", input: {} },
  { type: "tool.end", call: "c", output: "" },
  { type: "turn.end" },
  { type: "end", reason: "exit" },
]
/** Only a refusal is free. After the time-out the provider has done the work, though nobody knows. */
const OUTCOMES: Work.Outcome[] = [
  { text: "answer", tokens: TOKENS },
  { error: "429" },
  { error: "timed out", uncertain: true },
]

const clockwork = Effect.gen(function* () {
  yield* (yield* Timer.Service).sweep
  yield* (yield* Sender.Service).expire
  yield* (yield* Jobs.Service).drain
})

/** Plays one seeded schedule against a world, and throws unless the promises hold. Tells how much it exercised. */
export const play = Effect.fnUntraced(function* ({ sql, call, crashAfter, faults }: World, seed: number) {
  const random = yield* Random.withSeed(Random.Random, seed)
  const below = (count: number) => Math.floor(random.nextDoubleUnsafe() * count)
  const pick = <A>(items: readonly A[]) => items[below(items.length)]!
  /** A quarter of the answers never arrive, though the service has done its part. */
  const answer = <A, E>(work: Parameters<typeof call<A, E>>[0]) =>
    Effect.map(call(work), (answered) => (below(4) === 0 ? undefined : answered))

  const place = { host: "opencode", directory: `simulated-${seed}` }
  const [first, second, child] = ["a", "b", "child"].map((name) => `${seed}-${name}`) as [string, string, string]
  const batches: Event.Info[][] = []
  const acknowledged = new Set<string>()
  const results: Work.Result[] = []
  const dispatched: string[] = []
  const paidFor: string[] = []
  yield* TestClock.setTime(START + seed * 5 * DAY)

  const deliver = Effect.fnUntraced(function* (batch: Event.Info[]) {
    if (yield* answer(Journal.Service.use((journal) => journal.admit(batch))))
      for (const { id } of batch) acknowledged.add(id)
  })
  const produce = Effect.gen(function* () {
    const at = yield* Clock.currentTimeMillis
    const batch = Array.from({ length: 1 + below(3) }, (_, index) => {
      const session = pick([first, first, second, child])
      // A child's first events may come before anything names its parent.
      const parent = session === child && below(3) > 0 ? first : undefined
      return { id: `${seed}-${batches.length}-${index}`, ...place, session, parent, at, ...pick(SHAPES) } as Event.Info
    })
    batches.push(batch)
    // The rest wait, and so arrive late and out of order.
    if (below(4) > 0) yield* deliver(batch)
  })
  const resend = Effect.suspend(() => deliver(pick(batches)))
  const jump = Effect.gen(function* () {
    yield* TestClock.setTime((yield* Clock.currentTimeMillis) + pick(JUMPS))
    yield* call(clockwork)
  })
  const unlessUnknown = <A, E, R>(work: Effect.Effect<A, E, R>) =>
    Effect.catchIf(
      work,
      (error) => error instanceof Errors.NotFound,
      () => Effect.void,
    )
  const handOver = Effect.suspend(() =>
    call(unlessUnknown(Timer.Service.use((timer) => timer.now({ ...place, session: pick([first, child]) })))),
  )
  const ask = Effect.suspend(() => {
    const id = `${seed}-question-${below(2)}`
    return call(
      unlessUnknown(
        SideCalls.Service.use((calls) => calls.ask({ ...place, session: first, id, prompt: id, wait: false })),
      ),
    )
  })
  const report = Effect.suspend(() =>
    results.length === 0 ? Effect.void : call(Dispatch.Service.use((dispatch) => dispatch.finish(pick(results)))),
  )
  const work = Effect.gen(function* () {
    const claimed = yield* answer(
      Dispatch.Service.use((dispatch) => dispatch.claim({ ...place, kinds: ["side_call"], wait_ms: 0 })),
    )
    for (const item of (claimed?.value.work ?? []) as Work.SideCallItem[]) {
      const outcome = pick(OUTCOMES)
      dispatched.push(item.id)
      if (outcome.text || outcome.uncertain) paidFor.push(item.prompt)
      results.push({ kind: item.kind, id: item.id, ...outcome })
    }
    if (below(2) === 0) yield* report
  })

  yield* produce
  for (let move = 0; move < MOVES; move++) {
    // Some crashes come early in a request, and some deep in the work that follows a hand-over.
    if (below(10) === 0) crashAfter(below(pick([12, 80])))
    yield* pick<Effect.Effect<unknown, unknown, SqlClient>>([
      produce,
      produce,
      resend,
      resend,
      jump,
      jump,
      handOver,
      ask,
      work,
      work,
      report,
    ])
  }
  // The faults end. Whatever they left must now come right by itself, and nothing paid for may be offered again.
  crashAfter(Infinity)
  for (const ms of [3 * MINUTE, 3 * MINUTE, DAY]) {
    yield* work
    yield* TestClock.setTime((yield* Clock.currentTimeMillis) + ms)
    while (!(yield* call(clockwork)));
  }

  const held = yield* sql<{ id: string; stretches: number }>`SELECT id, (
      SELECT COUNT(*) FROM stretch WHERE stretch.session = event.session AND after_seq < seq AND seq <= through_seq
    ) AS stretches FROM event WHERE ${sql.in(
      "session",
      [first, second, child].map((id) => `opencode:${id}`),
    )}`
  const learnt = yield* sql<{ event: string }>`SELECT event FROM learnt WHERE directory = ${place.directory}`
  const handovers = yield* sql<{
    events: number
  }>`SELECT events FROM handover WHERE ${sql.in("session_id", [first, second, child])}`
  const stored = held.map(({ id }) => id).sort()
  const twice = (items: string[]) => items.filter((item, index) => items.indexOf(item) !== index)
  const say = (promise: string) => `Seed ${seed}: ${promise}`

  ok(acknowledged.isSubsetOf(new Set(stored)), say("an acknowledged event is lost"))
  ok(
    held.every(({ stretches }) => stretches === 1),
    say("an event is not in exactly one hand-over"),
  )
  deepStrictEqual(
    handovers.reduce((sum, { events }) => sum + events, 0),
    stored.length,
    say("the hand-overs miscount"),
  )
  deepStrictEqual(learnt.map(({ event }) => event).sort(), stored, say("an event was not learnt from exactly once"))
  deepStrictEqual(twice(dispatched), [], say("a side call was sent twice"))
  deepStrictEqual(twice(paidFor), [], say("a question was paid for twice"))
  deepStrictEqual(faults, [], say("the service logged a fault"))
  return { acknowledged: acknowledged.size, handovers: handovers.length, paid: paidFor.length }
})
