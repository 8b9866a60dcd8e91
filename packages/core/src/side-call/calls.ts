export * as Calls from "./calls"
import type { SideCall } from "@tenure/schema/side-call"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Signal } from "../effect/signal"
import type { Errors } from "../errors"
import type { Jobs } from "../job/jobs"
import { Sql } from "../store/sql"
import { Dispatch } from "../work/dispatch"
import { Call } from "./call"
import { Model } from "./model"

const MAX_CAUSE_CHARS = 1000

export interface Policy {
  /** How long a call may wait for a host to take it. */
  readonly patienceMs: number
  /** How often it is tried in all, each time under a new ID, when it is refused or the answer is useless. */
  readonly attempts: number
  /** What is wrong with an answer, if anything. */
  readonly check?: (text: string) => string | undefined
  readonly ended?: Jobs.Enqueue<string>
}

/** The `side_call` table, and the one way in which a call ends. */
export interface Interface {
  readonly policies: Map<string, Policy>
  readonly ended: Signal.Interface
  readonly find: (id: string) => Effect.Effect<Call.Row | undefined, Errors.Store>
  readonly insert: (row: Call.Row) => Effect.Effect<void, Errors.Store>
  readonly update: (row: Call.Row, changes: Partial<Call.Row>) => Effect.Effect<Call.Row, Errors.Store>
  readonly answer: (row: Call.Row, text: string) => Effect.Effect<Call.Row, Errors.Store>
  readonly fail: (row: Call.Row, failure: SideCall.Failure, cause: string) => Effect.Effect<Call.Row, Errors.Store>
  /** Caps span all sessions, so side calls change one at a time. */
  readonly exclusively: <A, E>(work: Effect.Effect<A, E>) => Effect.Effect<A, E | Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Calls") {}

const WORDING: Record<SideCall.Failure, string> = {
  refused: "was refused",
  unusable: "gave no usable answer",
  lost: "was lost, and is not sent again",
  skipped: "was not sent",
}

export const unsent = {
  state: "queued",
  sent_at: null,
  ended_at: null,
  charged: null,
  text: null,
  failure: null,
  error: null,
  tokens: null,
  cost: null,
  estimated: 0,
} as const

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const dispatch = yield* Dispatch.Service
    const policies = new Map<string, Policy>()
    const ended = Signal.make()

    const insert: Interface["insert"] = Effect.fnUntraced(function* (row) {
      const { seq: _, ...columns } = row as Call.Row & { seq?: number }
      yield* sql`INSERT INTO side_call ${sql.insert(columns)}`
      yield* sql.afterCommit(dispatch.notify)
    })

    const update: Interface["update"] = (row, changes) =>
      Effect.as(sql`UPDATE side_call SET ${sql.update(changes)} WHERE id = ${row.id}`, { ...row, ...changes })

    const end = Effect.fnUntraced(function* (before: Call.Row, changes: Partial<Call.Row>) {
      const now = yield* Clock.currentTimeMillis
      const row = yield* update(before, { ...changes, ended_at: now })
      const policy = policies.get(row.purpose)
      const definite = row.failure === "refused" || row.failure === "unusable"
      if (policy && definite && row.attempt < policy.attempts) {
        const retry = { id: crypto.randomUUID(), attempt: row.attempt + 1, at: now, deadline: now + policy.patienceMs }
        yield* insert({ ...row, ...unsent, ...retry })
      } else if (policy?.ended) yield* policy.ended(row.root, row.id)
      yield* sql.afterCommit(Effect.andThen(ended.notify, dispatch.notify))
      return row
    })

    return Service.of({
      policies,
      ended,
      insert,
      update,
      find: (id) => Effect.map(sql<Call.Row>`SELECT * FROM side_call WHERE id = ${id}`, ([row]) => row),
      answer: (row, text) => end(row, { state: "answered", text }),
      fail: (row, failure, cause) => {
        const error = `The side call to ${Model.explain(row.host, row)} ${WORDING[failure]}: ${Call.storable(cause, MAX_CAUSE_CHARS)}`
        return end(row, { state: "failed", failure, error })
      },
      exclusively: (work) => sql.withTransaction(Effect.andThen(Sql.lock(sql, ["side_call"]), work)),
    })
  }),
)
