import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"

export const context = Effect.gen(function* () {
  const sql = yield* SqlClient

  // `arm` is `cut` or `untouched` for a session that began under a holdout. `learnt` is set on a root.
  // `deferred` holds the tools that the session goes without, for a host that keeps no notes of its own.
  yield* sql`CREATE TABLE context_session (
    session TEXT PRIMARY KEY, root TEXT NOT NULL, project TEXT NOT NULL, host TEXT NOT NULL, at BIGINT NOT NULL,
    arm TEXT, offers TEXT NOT NULL, steps BIGINT NOT NULL, learnt INTEGER NOT NULL, deferred TEXT)`
  yield* sql`CREATE INDEX context_session_root ON context_session (root)`
  yield* sql`CREATE INDEX context_session_project ON context_session (project, host, at)`

  yield* sql`CREATE TABLE context_tool (
    project TEXT NOT NULL, host TEXT NOT NULL, name TEXT NOT NULL, via TEXT, chars BIGINT NOT NULL,
    unused BIGINT NOT NULL, absent BIGINT NOT NULL, used_at BIGINT, kept INTEGER NOT NULL,
    PRIMARY KEY (project, host, name))`

  yield* sql`CREATE TABLE context_mark (
    session TEXT NOT NULL, at BIGINT NOT NULL, mechanism TEXT NOT NULL,
    saved BIGINT NOT NULL, added BIGINT NOT NULL, recalls INTEGER NOT NULL)`
  yield* sql`CREATE INDEX context_mark_session ON context_mark (session, at)`

  // `at` is the start of a quarter of an hour, so that a row lies within one day in every time zone.
  yield* sql`CREATE TABLE context_saving (
    session TEXT NOT NULL, at BIGINT NOT NULL, mechanism TEXT NOT NULL, shadow INTEGER NOT NULL,
    tokens DOUBLE PRECISION NOT NULL, gross DOUBLE PRECISION NOT NULL, rewrite_cost DOUBLE PRECISION NOT NULL,
    recalls DOUBLE PRECISION NOT NULL, recall_cost DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (session, at, mechanism, shadow))`
  yield* sql`CREATE INDEX context_saving_at ON context_saving (at)`

  yield* sql`CREATE TABLE context_cut (
    session TEXT NOT NULL, at BIGINT NOT NULL, mechanism TEXT NOT NULL, count BIGINT NOT NULL, tokens BIGINT NOT NULL)`
  yield* sql`CREATE INDEX context_cut_session ON context_cut (session)`
})
