export * as Tallies from "./tallies"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Sql } from "../store/sql"
import { Stale } from "./stale"

/** A figure about a session, such as a waste, that reports sum by its kind. */
export type Row = {
  readonly session: string
  readonly kind: string
  readonly at: number
  readonly count: number
  readonly tokens: number
  readonly cost: number
}

export const add = (sql: SqlClient, rows: readonly Row[]): Effect.Effect<unknown, Errors.Store> =>
  Effect.andThen(
    Sql.inChunks(
      rows.map((row) => ({ ...row, tokens: Math.round(row.tokens) })),
      (chunk) => sql`INSERT INTO tally ${sql.insert(chunk)}`,
    ),
    Stale.times(
      sql,
      rows.map((row) => row.at),
    ),
  )

export const remove = (
  sql: SqlClient,
  sessions: readonly string[],
  kinds: readonly string[],
): Effect.Effect<unknown, Errors.Store> =>
  Effect.flatMap(
    Sql.inChunks(
      sessions,
      (chunk) =>
        sql<{
          at: number
        }>`DELETE FROM tally WHERE ${sql.in("session", chunk)} AND ${sql.in("kind", kinds)} RETURNING at`,
    ),
    (gone) =>
      Stale.times(
        sql,
        gone.map((row) => row.at),
      ),
  )
