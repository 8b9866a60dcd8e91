export * as Marks from "./marks"
import type { History } from "@tenure/schema/history"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Sql } from "../store/sql"

/** A mark, and the key of the session whose events came with it, if any did. */
export interface Owned {
  readonly mark: History.Mark
  readonly session: string | undefined
}

type Row = { readonly source: string } & Readonly<Record<"session" | "stamp" | "cursor", string | null>>

export const list = (sql: SqlClient): Effect.Effect<History.Mark[], Errors.Store> =>
  Effect.map(sql<Omit<Row, "session">>`SELECT source, stamp, cursor FROM import_mark`, (rows) =>
    rows.map(({ source, stamp, cursor }) => ({ source, stamp: stamp ?? undefined, cursor: cursor ?? undefined })),
  )

/** Of several marks for one source, the last holds. */
export function save(sql: SqlClient, marks: readonly Owned[]): Effect.Effect<unknown, Errors.Store> {
  const rows = new Map<string, Row>()
  for (const {
    mark: { source, stamp = null, cursor = null },
    session,
  } of marks) {
    rows.set(source, { source, session: session ?? rows.get(source)?.session ?? null, stamp, cursor })
  }
  return Sql.inChunks(rows.values(), (chunk) =>
    Effect.andThen(
      sql`INSERT INTO import_mark ${sql.insert(chunk)} ON CONFLICT (source) DO UPDATE
        SET session = COALESCE(excluded.session, import_mark.session), stamp = excluded.stamp, cursor = excluded.cursor`,
      // A cursor names a session and its directory, so one that no session owns could never be forgotten.
      sql`UPDATE import_mark SET cursor = NULL WHERE session IS NULL AND ${sql.in(
        "source",
        chunk.map(({ source }) => source),
      )}`,
    ),
  )
}
