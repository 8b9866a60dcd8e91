export * as Deliveries from "./deliveries"
import type { Delivery } from "@tenure/schema/delivery"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Journal } from "../journal/journal"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { Sql } from "../store/sql"
import { Dispatch } from "../work/dispatch"
import { Parcel } from "./parcel"

export interface Message {
  readonly id: string
  readonly mode: Delivery.Mode
  /** For the agent, by `steer` or `queue`. */
  readonly text?: string
  /** For the user. */
  readonly notice: string
}

/** What waits to reach an agent or its user. Each message goes at most once, and only in the turn it is about. */
export interface Interface {
  /** Stores it, inside the caller's transaction if there is one. A known ID changes nothing. */
  readonly send: (member: Member.Info, message: Message) => Effect.Effect<void, Errors.Store>
  /** Drops the session's waiting messages of these modes. */
  readonly withdraw: (session: string, modes: readonly Delivery.Mode[]) => Effect.Effect<void, Errors.Store>
  /** The messages since the user's last prompt, oldest first: an allowance is counted from these. */
  readonly sincePrompt: (member: Member.Info) => Effect.Effect<readonly Parcel.Row[], Errors.Store>
  /** Runs, outside any transaction, before a session's messages are taken: a last chance to withdraw them. */
  readonly beforeTaking: (catchUp: (session: string) => Effect.Effect<void>) => void
  /** Hands out what is due of these modes, and marks it so. */
  readonly take: (
    session: string,
    modes: readonly Delivery.Mode[],
    mark: Mark,
  ) => Effect.Effect<Parcel.Row[], Errors.Store>
}

export type Mark = Pick<Parcel.Row, "state" | "after_call">

export class Service extends Context.Service<Service, Interface>()("@tenure/Deliveries") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const journal = yield* Journal.Service
    const dispatch = yield* Dispatch.Service
    const catchUps: Parameters<Interface["beforeTaking"]>[0][] = []

    const pendingOf = (session: string) => sql`session = ${session} AND state = 'pending'`

    const send: Interface["send"] = Effect.fn("Deliveries.send")(function* (member, { id, mode, text, notice }) {
      const row: Parcel.Row = {
        id,
        session: member.key,
        mode,
        text: text ?? null,
        notice,
        // Interrupting an idle agent does nothing, and must not hit its next turn.
        state: Parcel.isIdle(member) && (mode === "steer" || mode === "interrupt") ? "dropped" : "pending",
        turn: member.turns,
        settled_at: member.activity.settled_at,
        after_call: null,
        at: yield* Clock.currentTimeMillis,
        taken_at: null,
        taken_calls: null,
      }
      yield* sql`INSERT INTO delivery ${sql.insert({ ...row })} ON CONFLICT (id) DO NOTHING`
      yield* sql.afterCommit(dispatch.notify)
    }, sql.withTransaction)

    const withdraw: Interface["withdraw"] = (session, modes) =>
      Effect.asVoid(sql`UPDATE delivery SET state = 'dropped' WHERE ${pendingOf(session)} AND ${sql.in("mode", modes)}`)

    const sincePrompt: Interface["sincePrompt"] = (member) =>
      sql<Parcel.Row>`SELECT * FROM delivery WHERE session = ${member.key} AND turn = ${member.turns} ORDER BY seq`

    const dropStale = Effect.fnUntraced(function* (session: string) {
      const pending = yield* sql<Parcel.Row>`SELECT * FROM delivery WHERE ${pendingOf(session)}`
      const member = pending.length > 0 ? yield* members.find(session) : undefined
      const stale = pending.filter((row) => !member || Parcel.isStale(row, member)).map(({ id }) => id)
      yield* Sql.inChunks(
        stale,
        (ids) => sql`UPDATE delivery SET state = 'dropped' WHERE ${pendingOf(session)} AND ${sql.in("id", ids)}`,
      )
      return stale.length < pending.length
    })

    const mark = Effect.fnUntraced(function* (session: string, modes: readonly Delivery.Mode[], changes: Mark) {
      yield* Sql.lock(sql, [`delivery ${session}`])
      const member = yield* members.find(session)
      const rows = member
        ? Parcel.due(yield* sincePrompt(member), member).filter((row) => modes.includes(row.mode))
        : []
      const taken = sql.update({
        ...changes,
        taken_at: yield* Clock.currentTimeMillis,
        taken_calls: member?.calls ?? 0,
      })
      yield* Effect.forEach(rows, ({ id }) => sql`UPDATE delivery SET ${taken} WHERE id = ${id}`)
      return rows
    }, sql.withTransaction)

    const take: Interface["take"] = Effect.fn("Deliveries.take")(function* (session, modes, changes) {
      yield* Effect.forEach(catchUps, (catchUp) => catchUp(session))
      return yield* mark(session, modes, changes)
    })

    const onTurnChange = Effect.fnUntraced(function* (session: string, halted: boolean) {
      if (halted) yield* withdraw(session, ["steer", "queue", "interrupt"])
      if (yield* dropStale(session)) yield* dispatch.notify
    })

    journal.listen((arrivals) =>
      Effect.forEach(
        arrivals.filter(({ event }) => event.type === "prompt" || event.type === "turn.end" || event.type === "end"),
        ({ session, event }) => Effect.catch(onTurnChange(session, Parcel.halts(event)), Effect.logError),
        { discard: true },
      ),
    )

    return Service.of({ send, withdraw, sincePrompt, take, beforeTaking: (catchUp) => void catchUps.push(catchUp) })
  }),
)
