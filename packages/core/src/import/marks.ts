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
export const save = Effect.fnUntraced(function* (
  sql: SqlClient,
  marks: readonly Owned[],
): Effect.fn.Return<void, Errors.Store> {
  const stored = yield* Sql.inChunks(
    new Set(marks.map(({ mark }) => mark.source)),
    (chunk) => sql<Row>`SELECT * FROM import_mark WHERE ${sql.in("source", chunk)}`,
  )
  const rows = new Map(stored.map((row) => [row.source, row]))
  for (const owned of marks) {
    const { source, stamp = null, cursor = null } = owned.mark
    const session = owned.session ?? rows.get(source)?.session ?? null
    // A cursor names a session and its directory, so one that no session owns could never be forgotten.
    rows.set(source, { source, session, stamp, cursor: session === null ? null : cursor })
  }
  yield* Sql.inChunks(
    rows.values(),
    (chunk) => sql`INSERT INTO import_mark ${sql.insert(chunk)}
    ON CONFLICT (source) DO UPDATE SET ${Sql.excluded(sql, ["session", "stamp", "cursor"])}`,
  )
})
