export * as Handovers from "./handovers"
import type { EndReason, HandoverEvent } from "@tenure/schema/handover-event"
import { Clock, Context, Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Signal } from "../effect/signal"
import type { Errors } from "../errors"
import { Jobs } from "../job/jobs"
import { Activity } from "../session/activity"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { Sql } from "../store/sql"

const STREAM_PAGE = 500
/** Another node's hand-overs raise no signal here. */
const STREAM_POLL_MS = 1000

export interface Filter {
  readonly host?: string
  readonly session?: string
  readonly after?: number
  readonly limit?: number
}

export interface Interface {
  /** Closes a family's open stretch. Call it in a transaction that holds the root's lock. */
  readonly close: (root: Member.Info, reason: EndReason) => Effect.Effect<HandoverEvent, Errors.Store>
  /** Gives a learner each hand-over as a durable job. `Entries.ofHandover` has its events. */
  readonly learn: (name: string, learner: Jobs.Handler<HandoverEvent>) => void
  readonly list: (filter: Filter) => Effect.Effect<HandoverEvent[], Errors.Store>
  readonly stream: (filter: Filter) => Stream.Stream<HandoverEvent, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Handovers") {}

type Row = Omit<HandoverEvent, "model"> & { readonly model: string | null }

const fromRow = (row: Row): HandoverEvent => ({ ...row, model: row.model ?? undefined })

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const jobs = yield* Jobs.Service
    const learners: Jobs.Enqueue<HandoverEvent>[] = []
    const closed = Signal.make()
    const columns = sql.literal("id, host, session_id AS session, project, end_reason, model, events, at")

    const openStretches = (root: string) => sql<{
      session: string
      after_seq: number
      through_seq: number
      events: number
    }>`
      SELECT open.session, open.after_seq, MAX(event.seq) AS through_seq, COUNT(*) AS events
      FROM (
        SELECT key AS session, COALESCE(
          (SELECT through_seq FROM stretch WHERE stretch.session = session.key ORDER BY after_seq DESC LIMIT 1), 0
        ) AS after_seq FROM session WHERE root = ${root}
      ) AS open JOIN event ON event.session = open.session AND event.seq > open.after_seq
      GROUP BY open.session, open.after_seq`

    const close: Interface["close"] = Effect.fn("Handovers.close")(function* (root, end_reason) {
      const at = yield* Clock.currentTimeMillis
      const stretches = yield* openStretches(root.key)
      const events = stretches.reduce((sum, stretch) => sum + stretch.events, 0)
      // IDs must become visible in order, or a resumed stream would skip one.
      yield* Sql.lock(sql, ["handover"])
      const { key, host, id, project, model } = root
      const row = { root: key, host, session_id: id, project, end_reason, model, events, at }
      const handover = fromRow((yield* sql<Row>`INSERT INTO handover ${sql.insert(row)} RETURNING ${columns}`)[0]!)
      const ranges = stretches.map(({ session, after_seq, through_seq }) => ({
        session,
        after_seq,
        through_seq,
        handover: handover.id,
      }))
      yield* Sql.inChunks(ranges, (chunk) => sql`INSERT INTO stretch ${sql.insert(chunk)}`)

      // After silence or a request the host may still finish what is in flight. After any other end it never will.
      const gone = end_reason !== "idle" && end_reason !== "manual"
      const settled = (member: Member.Info): Member.Info => ({
        ...member,
        activity: gone ? Activity.settle(member.activity, member.activity.active_at) : member.activity,
        ...(member.key === key && { due_at: null, end_reason }),
      })
      yield* members.save((gone ? yield* members.families([key]) : [root]).map(settled))
      yield* Effect.forEach(learners, (enqueue) => enqueue(key, handover))
      yield* sql.afterCommit(closed.notify)
      return handover
    })

    const list: Interface["list"] = Effect.fn("Handovers.list")(function* ({ host, session, after = 0, limit }) {
      const rows = yield* sql<Row>`SELECT ${columns} FROM handover
        WHERE ${Sql.matching(sql, { host, session_id: session })} AND id > ${after} ORDER BY id ${Sql.limit(sql, limit)}`
      return rows.map(fromRow)
    })

    const stream: Interface["stream"] = (filter) => {
      const nextPage = Effect.fnUntraced(function* (after: number) {
        const pause = closed.listen()
        const page = yield* list({ ...filter, after, limit: STREAM_PAGE })
        if (page.length === 0) yield* pause(STREAM_POLL_MS)
        return [page, page.at(-1)?.id ?? after] as const
      })
      return Stream.flattenIterable(Stream.unfold(filter.after ?? 0, nextPage))
    }

    return Service.of({ close, list, stream, learn: (name, learner) => void learners.push(jobs.define(name, learner)) })
  }),
)
