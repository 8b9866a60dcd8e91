import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"

export const facts = Effect.gen(function* () {
  const sql = yield* SqlClient

  // `body` is the fact as JSON. The other columns repeat what is needed to find it.
  yield* sql`CREATE TABLE fact (
    project TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, state TEXT NOT NULL,
    rank DOUBLE PRECISION NOT NULL, body TEXT NOT NULL, PRIMARY KEY (project, id))`
  yield* sql`CREATE INDEX fact_rank ON fact (project, state, rank DESC, id)`
  yield* sql`CREATE INDEX fact_id ON fact (id)`

  // The text that a session started with, and keeps.
  yield* sql`CREATE TABLE briefing (session TEXT PRIMARY KEY, project TEXT NOT NULL, text TEXT NOT NULL)`
})
