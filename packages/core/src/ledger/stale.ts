export * as Stale from "./stale"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Sql } from "../store/sql"

// A writer only notes what it changed. The daily sums catch up before a report, off the hooks' path.

/** Every time zone's day starts on a quarter of an hour. */
export const SLOT_MS = 15 * 60_000

export const slotOf = (at: number): number => at - (at % SLOT_MS)

/** Notes, by session, the time from which its requests have changed. */
export const sessions = (sql: SqlClient, since: ReadonlyMap<string, number>): Effect.Effect<unknown, Errors.Store> =>
  Sql.inChunks(
    [...since].map(([session, at]) => ({ session, since: at })),
    (chunk) => sql`INSERT INTO stale_session ${sql.insert(chunk)} ON CONFLICT (session) DO UPDATE
      SET since = CASE WHEN excluded.since < stale_session.since THEN excluded.since ELSE stale_session.since END`,
  )

/** Notes that the days which hold these times need summing. */
export const times = (sql: SqlClient, changed: readonly number[]): Effect.Effect<unknown, Errors.Store> =>
  Sql.inChunks(
    [...new Set(changed.map(slotOf))].sort((left, right) => left - right).map((at) => ({ at })),
    // The update takes the row's lock, so that whoever sums that day waits for this transaction.
    (chunk) => sql`INSERT INTO stale_slot ${sql.insert(chunk)} ON CONFLICT (at) DO UPDATE SET at = excluded.at`,
  )

/** Notes every time at which these sessions, or all, have a request, a tally or a saving. */
export function history(sql: SqlClient, keys?: readonly string[]): Effect.Effect<unknown, Errors.Store> {
  const which = keys ? sql.in("session", keys) : sql.literal("1 = 1")
  const slot = sql.literal(`at - at % ${SLOT_MS} AS at`)
  const slots = sql<{
    at: number
  }>`SELECT ${slot} FROM request WHERE ${which} UNION SELECT ${slot} FROM tally WHERE ${which}
    UNION SELECT at FROM context_saving WHERE ${which}`
  return Effect.flatMap(slots, (rows) =>
    times(
      sql,
      rows.map((row) => row.at),
    ),
  )
}
