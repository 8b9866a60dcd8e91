import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"

export const team = Effect.gen(function* () {
  const sql = yield* SqlClient

  // On a team's service. An `owner` is a token's name.
  yield* sql`CREATE TABLE token (
    name TEXT PRIMARY KEY, role TEXT NOT NULL, hash TEXT NOT NULL UNIQUE, created_at BIGINT NOT NULL, revoked_at BIGINT)`
  yield* sql`CREATE TABLE machine (
    owner TEXT NOT NULL, id TEXT NOT NULL, heard_at BIGINT NOT NULL, behind INTEGER NOT NULL,
    through BIGINT NOT NULL DEFAULT 0, PRIMARY KEY (owner, id))`
  for (const column of ["owner", "machine", "checkout"]) yield* sql`ALTER TABLE session ADD COLUMN ${sql(column)} TEXT`
  yield* sql`ALTER TABLE side_call ADD COLUMN owner TEXT`

  // On a machine that is in a team. `forwarded` has one row: the last event and hand-over that the team knows of.
  // `began` is where its journal stood when it first spoke to that team as `peer`.
  yield* sql`CREATE TABLE forwarded (
    event BIGINT NOT NULL, handover BIGINT NOT NULL, peer TEXT, began BIGINT NOT NULL DEFAULT 0)`
  for (const table of ["side_call", "context_saving"])
    yield* sql`ALTER TABLE ${sql(table)} ADD COLUMN forwarded INTEGER`
  yield* sql`CREATE INDEX context_saving_unforwarded ON context_saving (at) WHERE forwarded IS NULL`
  yield* sql`CREATE INDEX side_call_unforwarded ON side_call (sent_at) WHERE forwarded IS NULL`
  yield* sql`CREATE TABLE unforwarded_erasure (host TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (host, id))`
  yield* sql`CREATE TABLE mirrored_fact (project TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (project, id))`
})
