export * as Jobs from "./jobs"
import { Clock, Context, Effect, Layer, Semaphore } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Background } from "../effect/background"
import { Signal } from "../effect/signal"
import type { Errors } from "../errors"

const RETRY_MS = 30_000
const MAX_ATTEMPTS = 12
const POLL_MS = 5000

/** Runs a job's writes in the transaction that removes the job, so that they happen exactly once. */
export type Commit = <E>(writes: Effect.Effect<unknown, E>) => Effect.Effect<void, E | Errors.Store>
/** What comes before `commit` may run again after a crash. A handler with nothing to write need not call it. */
export type Handler<Payload> = (payload: Payload, commit: Commit) => Effect.Effect<unknown, unknown>
/** Stores a job for a session's family, inside the caller's transaction if there is one. */
export type Enqueue<Payload> = (root: string, payload: Payload) => Effect.Effect<void, Errors.Store>

/** Durable work, oldest first, tried again with back-off when it fails. */
export interface Interface {
  /** Call it while the layers are built. The payload must survive JSON. */
  readonly define: <Payload>(kind: string, handler: Handler<Payload>) => Enqueue<Payload>
  /** Runs every job that is due, and waits for any that is under way. */
  readonly drain: Effect.Effect<void, Errors.Store>
  readonly run: Effect.Effect<never>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Jobs") {}

interface Row {
  readonly id: number
  readonly kind: string
  readonly payload: string
  readonly attempts: number
}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const handlers = new Map<string, Handler<never>>()
    const turn = yield* Semaphore.make(1)
    const queued = Signal.make()

    const define: Interface["define"] = (kind, handler) => {
      handlers.set(kind, handler)
      return Effect.fnUntraced(function* (root, payload) {
        const due_at = yield* Clock.currentTimeMillis
        yield* sql`INSERT INTO job ${sql.insert({ kind, root, payload: JSON.stringify(payload), due_at, attempts: 0 })}`
        yield* sql.afterCommit(queued.notify)
      })
    }

    const attempt = Effect.fn("Jobs.attempt")(function* ({ id, kind, payload, attempts }: Row, now: number) {
      // Moving the due time is both the lease and the back-off; of two nodes, only one moves it.
      const leased = yield* sql`UPDATE job SET attempts = ${attempts + 1}, due_at = ${now + RETRY_MS * 2 ** attempts}
        WHERE id = ${id} AND attempts = ${attempts} RETURNING id`
      if (leased.length === 0) return
      const remove = sql`DELETE FROM job WHERE id = ${id} RETURNING id`
      if (attempts >= MAX_ATTEMPTS) return yield* Effect.andThen(Effect.logError(`Job ${kind} was given up`), remove)
      const commit: Commit = (writes) =>
        Effect.asVoid(
          sql.withTransaction(Effect.flatMap(remove, (removed) => (removed.length > 0 ? writes : Effect.void))),
        )
      const work = Effect.suspend(() => handlers.get(kind)!(JSON.parse(payload) as never, commit))
      yield* Background.survive(`Job ${kind}`, Effect.andThen(work, remove), undefined)
    })

    const drain = Effect.gen(function* () {
      while (true) {
        const now = yield* Clock.currentTimeMillis
        const [job] =
          yield* sql<Row>`SELECT id, kind, payload, attempts FROM job WHERE due_at <= ${now} ORDER BY due_at, id LIMIT 1`
        if (!job) return
        yield* attempt(job, now)
        // Lets hooks in between two jobs.
        yield* Effect.yieldNow
      }
    }).pipe(turn.withPermits(1))

    const run = Effect.forever(
      Effect.suspend(() => {
        const pause = queued.listen()
        return Effect.andThen(Background.survive("Jobs", drain, undefined), pause(POLL_MS))
      }),
    )

    return Service.of({ define, drain, run })
  }),
)
