export * as Entries from "./entries"
import type { Event } from "@tenure/schema/event"
import { Effect, Option, Stream } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"

export const PAGE = 500

/** A stored event: redacted, bounded, and with its time filled in. */
export interface Info {
  /** Rises in the order in which a session's events were stored. */
  readonly seq: number
  readonly session: string
  readonly at: number
  readonly event: Event.Info
}

type Row = Omit<Info, "event"> & { readonly body: string }

const fromRow = ({ body, ...row }: Row): Info => ({ ...row, event: JSON.parse(body) })

/** One page of a session's own events. */
export const after = (
  sql: SqlClient,
  session: string,
  seq: number,
  through: number = Number.MAX_SAFE_INTEGER,
): Effect.Effect<Info[], Errors.Store> =>
  Effect.map(
    sql<Row>`SELECT seq, session, at, body FROM event
      WHERE session = ${session} AND seq > ${seq} AND seq <= ${through} ORDER BY seq LIMIT ${PAGE}`,
    (rows) => rows.map(fromRow),
  )

/** A session's own last events, oldest first. */
export const latest = (
  sql: SqlClient,
  session: string,
  count: number,
  before: number = Number.MAX_SAFE_INTEGER,
): Effect.Effect<Info[], Errors.Store> =>
  Effect.map(
    sql<Row>`SELECT seq, session, at, body FROM event WHERE session = ${session} AND seq < ${before} ORDER BY seq DESC LIMIT ${count}`,
    (rows) => rows.map(fromRow).reverse(),
  )

/** A hand-over's events, one session of the family after the other. */
export function ofHandover(sql: SqlClient, handover: number): Stream.Stream<Info, Errors.Store> {
  const stretches = sql<{ session: string; after_seq: number; through_seq: number }>`
    SELECT session, after_seq, through_seq FROM stretch WHERE handover = ${handover} ORDER BY session`
  return Stream.flatMap(Stream.fromIterableEffect(stretches), ({ session, after_seq, through_seq }) =>
    Stream.paginate(after_seq, (seq) =>
      Effect.map(
        after(sql, session, seq, through_seq),
        (page) => [page, Option.fromUndefinedOr(page[PAGE - 1]?.seq)] as const,
      ),
    ),
  )
}
