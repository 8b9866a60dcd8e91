import { expect, test } from "bun:test"
import { Effect } from "effect"
import { TestClock } from "effect/testing"
import { stores } from "./harness"
import { noPostgres } from "./postgres/server"
import { play } from "./simulation/schedule"
import { makeWorld } from "./simulation/world"

async function simulate(store: keyof typeof stores, firstSeed: number, schedules: number) {
  const program = Effect.gen(function* () {
    const world = yield* makeWorld
    const totals = { acknowledged: 0, handovers: 0, paid: 0 }
    for (let seed = firstSeed; seed < firstSeed + schedules; seed++) {
      const played = yield* play(world, seed)
      for (const key of ["acknowledged", "handovers", "paid"] as const) totals[key] += played[key]
    }
    return { ...totals, ...world.counts }
  })
  const timed = Effect.provide(Effect.scoped(program), TestClock.layer()) as Effect.Effect<
    Effect.Success<typeof program>
  >
  const totals = await Effect.runPromise(Effect.withTracerEnabled(Effect.provide(timed, await stores[store]()), false))
  // Schedules that did nothing would keep every promise.
  for (const total of Object.values(totals)) expect(total).toBeGreaterThan(schedules / 5)
}

const PROMISE = "each event is in one hand-over, and no side call is paid for twice"

test.each(Array.from({ length: 20 }, (_, part) => part * 500))(`500 schedules from seed %d: ${PROMISE}`, (firstSeed) =>
  simulate("SQLite", firstSeed, 500),
)

test.skipIf(noPostgres)(`100 schedules on PostgreSQL: ${PROMISE}`, () => simulate("PostgreSQL", 10_000, 100))
