export * as Sqlite from "./sqlite"
import { Database } from "bun:sqlite"
import { SqliteClient } from "@effect/sql-sqlite-bun"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Migrations } from "./migrations"

// Bun keeps only a handful of prepared statements by default, and the hooks' would be prepared again and again.
Object.assign(Database, { MAX_QUERY_CACHE_SIZE: 512 })

const prepare = Effect.gen(function* () {
  const sql = yield* SqlClient
  // In WAL mode NORMAL survives any crash of the process; FULL would put a disk flush into every hook.
  yield* sql`PRAGMA synchronous = NORMAL`
  yield* Migrations.run
})

export const layer = (filename: string) =>
  Layer.effectDiscard(prepare).pipe(Layer.provideMerge(SqliteClient.layer({ filename })))
