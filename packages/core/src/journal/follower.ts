export * as Follower from "./follower"
import type { Event } from "@tenure/schema/event"
import { Effect, type Scope } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Coordinator } from "../effect/coordinator"
import type { Errors } from "../errors"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { Sql } from "../store/sql"
import { Entries } from "./entries"
import { Journal } from "./journal"

/** A fold over each session's own events, with a checkpoint, that runs beside the agent. */
export interface Definition<State, E> {
  readonly name: string
  /** The state must survive JSON, and stay small. */
  readonly initial: State
  /** Only these events wake it. It still sees all of them. */
  readonly wakesOn: readonly Event.Info["type"][]
  /** Runs in the transaction that moves the checkpoint, so what it writes is written once. */
  readonly apply: (state: State, entries: readonly Entries.Info[], member: Member.Info) => Effect.Effect<State, E>
}

export interface Interface<State> {
  /** Waits until every event stored so far is folded. Never call it inside a transaction. */
  readonly catchUp: (session: string) => Effect.Effect<void>
  /** The state at the checkpoint. */
  readonly state: (session: string) => Effect.Effect<State, Errors.Store>
}

export const make = Effect.fnUntraced(function* <State, E>({
  name,
  initial,
  wakesOn,
  apply,
}: Definition<State, E>): Effect.fn.Return<
  Interface<State>,
  never,
  SqlClient | Members.Service | Journal.Service | Scope.Scope
> {
  const sql = yield* SqlClient
  const members = yield* Members.Service
  const journal = yield* Journal.Service

  const load = (session: string) =>
    Effect.map(
      sql<{
        seq: number
        state: string
      }>`SELECT seq, state FROM checkpoint WHERE session = ${session} AND name = ${name}`,
      ([row]) => ({ seq: row?.seq ?? 0, state: row ? (JSON.parse(row.state) as State) : initial }),
    )

  const foldPage = Effect.fnUntraced(function* (session: string) {
    yield* Sql.lock(sql, [`${name} ${session}`])
    const checkpoint = yield* load(session)
    const entries = yield* Entries.after(sql, session, checkpoint.seq)
    const member = entries.length > 0 ? yield* members.find(session) : undefined
    if (!member) return 0
    const state = JSON.stringify(yield* apply(checkpoint.state, entries, member))
    yield* sql`INSERT INTO checkpoint ${sql.insert({ session, name, seq: entries.at(-1)!.seq, state })}
      ON CONFLICT (session, name) DO UPDATE SET seq = excluded.seq, state = excluded.state`
    return entries.length
  }, sql.withTransaction)

  const coordinator = yield* Coordinator.make(name, (session) =>
    Effect.asVoid(Effect.repeat(foldPage(session), { while: (folded) => folded === Entries.PAGE })),
  )

  journal.listen((arrivals) => {
    const sessions = new Set(arrivals.filter(({ event }) => wakesOn.includes(event.type)).map(({ session }) => session))
    return Effect.forEach(sessions, coordinator.wake, { discard: true })
  })

  return { catchUp: coordinator.join, state: (session) => Effect.map(load(session), ({ state }) => state) }
})
