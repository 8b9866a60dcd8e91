import { test } from "bun:test"
import { Effect, Layer } from "effect"
import { TestClock } from "effect/testing"
import { Core } from "../src/core"
import { Handovers } from "../src/handover/handovers"
import { Timer } from "../src/handover/timer"
import { Jobs } from "../src/job/jobs"
import { Journal } from "../src/journal/journal"
import { Machine } from "../src/machine"
import { Sessions } from "../src/session/sessions"
import { Settings } from "../src/setting/settings"
import { Sender } from "../src/side-call/sender"
import { Postgres } from "../src/store/postgres"
import { Sqlite } from "../src/store/sqlite"
import { freshPostgres, noPostgres } from "./postgres/server"

export const START = new Date(2027, 0, 4, 9).getTime()
export const DIRECTORY = "/projects/shop"
export const MINUTE = 60_000

/** The pids that count as dead. Each test starts with none. */
export const dead = new Set<number>()

export const machine = Layer.succeed(Machine.Service, {
  hosts: [
    { name: "opencode", followsSessionModel: true, toollessSideCalls: true },
    { name: "claude", followsSessionModel: false, defaultSideModel: "haiku", toollessSideCalls: true },
    { name: "toolful", followsSessionModel: false, toollessSideCalls: false },
  ],
  isAlive: (pid) => !dead.has(pid),
})

/** Each makes an empty store. */
export const stores = {
  SQLite: async () => Sqlite.layer(":memory:"),
  PostgreSQL: async () => Postgres.layer(await freshPostgres()),
}

/** A test against the whole core, once on each kind of store, fresh, with a clock that only `pass` moves. */
export function coreTest(name: string, body: () => Generator<any, unknown, any>) {
  for (const [kind, store] of Object.entries(stores)) {
    test.skipIf(kind === "PostgreSQL" && noPostgres)(`${name} (${kind})`, async () => {
      dead.clear()
      const core = Core.layer.pipe(Layer.provideMerge(machine))
      const program = Effect.andThen(TestClock.setTime(START), Effect.provide(Effect.scoped(Effect.gen(body)), core))
      // The store keeps the real clock, or a jump would time its connections out.
      const timed = Effect.provide(program, TestClock.layer()) as Effect.Effect<unknown>
      await Effect.runPromise(Effect.provide(timed, await store()))
    })
  }
}

let serial = 0

/** An event of opencode's session `s1`, unless `fields` say otherwise. */
export const event = (type: string, fields: object = {}): any => ({
  id: `event-${serial++}`,
  host: "opencode",
  session: "s1",
  directory: DIRECTORY,
  type,
  ...(type === "prompt" && { text: "go on" }),
  ...fields,
})

export const step = (input: number, output = 0, fields: object = {}) =>
  event("step.end", { tokens: { input, cache_read: 0, cache_write: 0, output }, ...fields })

export const send = (...events: any[]) => Journal.Service.use((journal) => journal.admit(events))

/** Moves the clock, then does all that the clock drives. */
export const pass = Effect.fnUntraced(function* (ms: number) {
  yield* TestClock.adjust(ms)
  yield* (yield* Timer.Service).sweep
  yield* (yield* Sender.Service).expire
  yield* (yield* Jobs.Service).drain
})

export const handovers = (session?: string) => Handovers.Service.use((service) => service.list({ session }))
export const sessions = Sessions.Service.use((service) => service.list({}))
export const set = (key: string, value?: string, project?: string) =>
  Settings.Service.use((settings) => settings.change(key, value, project))
