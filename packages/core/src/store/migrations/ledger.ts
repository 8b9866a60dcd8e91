import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"

export const ledger = Effect.gen(function* () {
  const sql = yield* SqlClient

  // `event` is a hash of the ID of the event that gave the figures: a fork's copy of a request has the same one.
  yield* sql`ALTER TABLE request ADD COLUMN event BIGINT`
  yield* sql`ALTER TABLE request ADD COLUMN reported DOUBLE PRECISION`
  yield* sql`CREATE INDEX request_event ON request (event)`

  yield* sql`CREATE TABLE tally (
    session TEXT NOT NULL, kind TEXT NOT NULL, at BIGINT NOT NULL, count BIGINT NOT NULL, tokens BIGINT NOT NULL,
    cost DOUBLE PRECISION NOT NULL)`
  yield* sql`CREATE INDEX tally_session ON tally (session)`
  yield* sql`CREATE INDEX tally_at ON tally (at)`

  yield* sql`CREATE TABLE known_failure (
    project TEXT NOT NULL, signature TEXT NOT NULL, session TEXT NOT NULL, PRIMARY KEY (project, signature))`

  // Requests and tallies summed by day, for each time zone in use, and what is left to sum.
  yield* sql`CREATE TABLE daily (
    zone TEXT NOT NULL, kind TEXT NOT NULL, day TEXT NOT NULL, project TEXT NOT NULL, host TEXT NOT NULL,
    model TEXT NOT NULL, count BIGINT NOT NULL, input BIGINT NOT NULL, cache_read BIGINT NOT NULL,
    cache_write BIGINT NOT NULL, output BIGINT NOT NULL, cost DOUBLE PRECISION NOT NULL, unpriced BIGINT NOT NULL)`
  yield* sql`CREATE INDEX daily_day ON daily (zone, day)`
  yield* sql`CREATE TABLE daily_zone (zone TEXT PRIMARY KEY, added_at BIGINT NOT NULL)`
  yield* sql`CREATE TABLE stale_session (session TEXT PRIMARY KEY, since BIGINT NOT NULL)`
  yield* sql`CREATE TABLE stale_slot (at BIGINT PRIMARY KEY)`

  yield* sql`CREATE TABLE import_mark (source TEXT PRIMARY KEY, session TEXT, stamp TEXT, cursor TEXT)`
  // How many of a session's prompts and calls came from an import. Any more, and it was seen live.
  yield* sql`CREATE TABLE import_detail (session TEXT PRIMARY KEY, actions BIGINT NOT NULL)`
  yield* sql`ALTER TABLE session ADD COLUMN unread INTEGER NOT NULL DEFAULT 0`

  yield* sql`CREATE TABLE dropped (session TEXT PRIMARY KEY, at BIGINT NOT NULL)`
  yield* sql`CREATE TABLE tombstone (digest TEXT PRIMARY KEY, at BIGINT NOT NULL)`
})
