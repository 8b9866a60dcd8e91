import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Sql } from "../sql"

// Times are Unix ms. A column named `session` or `root` holds a session's key, `<host>:<id>`.
export const foundation = Effect.gen(function* () {
  const sql = yield* SqlClient
  const tokens = sql.literal(`input BIGINT NOT NULL, cache_read BIGINT NOT NULL, cache_write BIGINT NOT NULL,
    cache_write_1h BIGINT NOT NULL, output BIGINT NOT NULL`)

  yield* sql`CREATE TABLE setting (project TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (project, key))`

  yield* sql`CREATE TABLE session (
    key TEXT PRIMARY KEY, host TEXT NOT NULL, id TEXT NOT NULL, parent TEXT, root TEXT NOT NULL,
    directory TEXT NOT NULL, project TEXT NOT NULL, model TEXT, model_at BIGINT NOT NULL, pid BIGINT,
    settings TEXT NOT NULL, activity TEXT NOT NULL, started_at BIGINT NOT NULL, active_at BIGINT NOT NULL,
    due_at BIGINT, end_reason TEXT, turns BIGINT NOT NULL, calls BIGINT NOT NULL, ${tokens},
    cost DOUBLE PRECISION NOT NULL, unpriced BIGINT NOT NULL)`
  yield* sql`CREATE INDEX session_root ON session (root)`
  yield* sql`CREATE INDEX session_id ON session (id)`
  yield* sql`CREATE INDEX session_active ON session (active_at)`
  yield* sql`CREATE INDEX session_due ON session (due_at) WHERE due_at IS NOT NULL`

  yield* sql`CREATE TABLE event (
    seq ${Sql.serial(sql)}, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, at BIGINT NOT NULL,
    digest TEXT NOT NULL, body TEXT NOT NULL)`
  yield* sql`CREATE INDEX event_session ON event (session, seq)`

  yield* sql`CREATE TABLE handover (
    id ${Sql.serial(sql)}, root TEXT NOT NULL, host TEXT NOT NULL, session_id TEXT NOT NULL, project TEXT NOT NULL,
    end_reason TEXT NOT NULL, model TEXT, events BIGINT NOT NULL, at BIGINT NOT NULL)`
  yield* sql`CREATE INDEX handover_session ON handover (session_id, id)`

  // A hand-over holds, of each session in the family, the events with after_seq < seq <= through_seq.
  yield* sql`CREATE TABLE stretch (
    session TEXT NOT NULL, after_seq BIGINT NOT NULL, through_seq BIGINT NOT NULL, handover BIGINT NOT NULL,
    PRIMARY KEY (session, after_seq))`
  yield* sql`CREATE INDEX stretch_handover ON stretch (handover)`

  yield* sql`CREATE TABLE request (
    session TEXT NOT NULL, key TEXT NOT NULL, at BIGINT NOT NULL, model TEXT, purpose TEXT NOT NULL, ${tokens},
    cost DOUBLE PRECISION, cost_source TEXT, PRIMARY KEY (session, key))`
  yield* sql`CREATE INDEX request_at ON request (at)`

  yield* sql`CREATE TABLE checkpoint (
    session TEXT NOT NULL, name TEXT NOT NULL, seq BIGINT NOT NULL, state TEXT NOT NULL, PRIMARY KEY (session, name))`

  yield* sql`CREATE TABLE job (
    id ${Sql.serial(sql)}, kind TEXT NOT NULL, root TEXT NOT NULL, payload TEXT NOT NULL,
    due_at BIGINT NOT NULL, attempts BIGINT NOT NULL)`
  yield* sql`CREATE INDEX job_due ON job (due_at, id)`
  yield* sql`CREATE INDEX job_root ON job (root)`

  yield* sql`CREATE TABLE side_call (
    seq ${Sql.serial(sql)}, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, root TEXT NOT NULL, host TEXT NOT NULL,
    session_id TEXT NOT NULL, directory TEXT NOT NULL, purpose TEXT NOT NULL, prompt TEXT NOT NULL,
    payload TEXT NOT NULL, attempt BIGINT NOT NULL, state TEXT NOT NULL, model TEXT, source TEXT NOT NULL,
    at BIGINT NOT NULL, not_before BIGINT NOT NULL, deadline BIGINT NOT NULL, sent_at BIGINT, ended_at BIGINT,
    charged DOUBLE PRECISION, text TEXT, failure TEXT, error TEXT, tokens TEXT, cost DOUBLE PRECISION,
    estimated INTEGER NOT NULL)`
  yield* sql`CREATE INDEX side_call_open ON side_call (host, directory) WHERE ended_at IS NULL`
  yield* sql`CREATE INDEX side_call_root ON side_call (root)`
  yield* sql`CREATE INDEX side_call_sent ON side_call (sent_at)`
})
