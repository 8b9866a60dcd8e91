export * as Dropped from "./dropped"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import type { Arrival } from "../journal/arrival"
import { Sql } from "../store/sql"

/** Retention is longer than this, so a live hook's events need no look-up. */
export const MIN_AGE_MS = 3_600_000
/** An event from a hook was stored at the hook's time, and its line in the transcript may be dated a little later. */
const TRANSCRIPT_LAG_MS = 10_000

/** Notes that a session's events up to this time are gone. */
export const note = (sql: SqlClient, session: string, at: number): Effect.Effect<unknown, Errors.Store> =>
  sql`INSERT INTO dropped ${sql.insert({ session, at })} ON CONFLICT (session) DO UPDATE
    SET at = CASE WHEN excluded.at > dropped.at THEN excluded.at ELSE dropped.at END`

/** When an old session goes on, its transcript is read again, and what retention has dropped would look new. */
export function without(
  sql: SqlClient,
  arrivals: readonly Arrival.Info[],
  now: number,
): Effect.Effect<Arrival.Info[], Errors.Store> {
  const old = new Set(arrivals.filter(({ at }) => at < now - MIN_AGE_MS).map(({ session }) => session))
  const rows = Sql.inChunks(
    old,
    (chunk) => sql<{ session: string; at: number }>`SELECT session, at FROM dropped WHERE ${sql.in("session", chunk)}`,
  )
  return Effect.map(rows, (found) => {
    const through = new Map(found.map(({ session, at }) => [session, at + TRANSCRIPT_LAG_MS]))
    return arrivals.filter(({ session, at }) => at > (through.get(session) ?? -1))
  })
}
