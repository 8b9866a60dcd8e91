import { type Context, Effect, Exit, Layer, Logger, Scope, Stream } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { CurrentTransformer } from "effect/sql/Statement"
import { Core } from "../../src/core"
import { Handovers } from "../../src/handover/handovers"
import { Entries } from "../../src/journal/entries"
import { Member } from "../../src/session/member"
import { Members } from "../../src/session/members"
import { SideCalls } from "../../src/side-call/side-calls"
import { machine } from "../harness"

const CRASH = Symbol("crash")

/** Notes each event that it is handed, and asks one side call about each hand-over, as the real learners do. */
const learner = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const ask = (yield* SideCalls.Service).define("simulated", {
      patienceMs: 3_600_000,
      attempts: 3,
      ended: () => Effect.void,
    })
    const handovers = yield* Handovers.Service
    handovers.learn(
      "simulated",
      Effect.fnUntraced(function* (handover, commit) {
        const entries = yield* Stream.runCollect(Entries.ofHandover(sql, handover.id))
        const member = (yield* members.find(Member.keyOf(handover)))!
        const rows = entries.map(({ event }) => ({
          directory: event.directory,
          event: event.id,
          handover: handover.id,
        }))
        const question = { prompt: `About hand-over ${handover.id}`, payload: null }
        yield* commit(Effect.andThen(sql`INSERT INTO learnt ${sql.insert(rows)}`, ask(member, question)))
      }),
    )
  }),
)

const service = learner.pipe(Layer.provideMerge(Core.layer), Layer.provide(machine))
type Services = Layer.Success<typeof service>

export type World = Effect.Success<typeof makeWorld>

/** The whole core on a store that outlives it. A crash stops it between two statements and loses all its memory. */
export const makeWorld = Effect.gen(function* () {
  const sql = yield* SqlClient
  yield* sql`CREATE TABLE learnt (directory TEXT NOT NULL, event TEXT NOT NULL, handover BIGINT NOT NULL)`
  yield* sql`CREATE INDEX learnt_directory ON learnt (directory)`
  let process: { scope: Scope.Closeable; context: Context.Context<Services>; life: { statements: number } } | undefined
  const counts = { crashes: 0 }

  const start = Effect.gen(function* () {
    const life = { statements: Infinity }
    const mortal = Layer.merge(
      Layer.succeed(CurrentTransformer, (statement) =>
        life.statements-- > 0 ? Effect.succeed(statement) : Effect.die(CRASH),
      ),
      Logger.layer([Logger.make(({ message }) => life.statements < 0 || faults.push(String(message)))]),
    )
    const scope = yield* Scope.make()
    const context = yield* Layer.buildWithScope(Layer.fresh(Layer.provideMerge(service, mortal)), scope)
    return { scope, context, life }
  })
  const stop = Effect.suspend(() => (process ? Scope.close(process.scope, Exit.void) : Effect.void))
  const faults: string[] = []
  yield* Effect.addFinalizer(() => stop)

  return {
    sql,
    counts,
    /** What the service logged while it was not crashing. */
    faults,
    /** Sets the service to crash once it has run this many more statements. */
    crashAfter: (statements: number) => {
      if (process && process.life.statements >= 0) process.life.statements = statements
    },
    /** One request or one turn of the clockwork. Undefined when the service crashed in it. */
    call: Effect.fnUntraced(function* <A, E>(work: Effect.Effect<A, E, Services>) {
      const { context, life } = (process ??= yield* start)
      const exit = yield* Effect.exit(Effect.provideContext(work, context))
      if (life.statements >= 0) return { value: yield* exit }
      counts.crashes++
      yield* stop
      process = undefined
      return undefined
    }),
  }
})
