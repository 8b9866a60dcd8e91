import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Sql } from "../sql"

export const guard = Effect.gen(function* () {
  const sql = yield* SqlClient

  yield* sql`CREATE TABLE delivery (
    seq ${Sql.serial(sql)}, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, mode TEXT NOT NULL, text TEXT,
    notice TEXT NOT NULL, state TEXT NOT NULL, turn BIGINT NOT NULL, settled_at BIGINT NOT NULL, after_call TEXT,
    at BIGINT NOT NULL, taken_at BIGINT, taken_calls BIGINT)`
  yield* sql`CREATE INDEX delivery_session ON delivery (session, turn)`
  yield* sql`CREATE INDEX delivery_pending ON delivery (session) WHERE state = 'pending'`

  yield* sql`CREATE TABLE flag (
    seq ${Sql.serial(sql)}, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, root TEXT NOT NULL, rule TEXT NOT NULL,
    evidence TEXT NOT NULL, call BIGINT NOT NULL, verdict TEXT, outcome TEXT NOT NULL, at BIGINT NOT NULL)`
  yield* sql`CREATE INDEX flag_session ON flag (session)`
  yield* sql`CREATE INDEX flag_root ON flag (root)`
})
