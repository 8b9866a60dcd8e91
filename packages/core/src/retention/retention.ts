export * as Retention from "./retention"
import { Clock, Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Settings } from "../setting/settings"
import { Dropped } from "./dropped"
import { RetentionSettings } from "./settings"

const DAY_MS = 86_400_000
const PAGE = 50

const dropEvents = Effect.fnUntraced(function* (sql: SqlClient, project: string, before: number) {
  // A stretch goes with its events. A learner or a team that has yet to get them holds both back.
  const stretches = yield* sql<{ session: string; after_seq: number; through_seq: number }>`
    SELECT session, after_seq, through_seq FROM stretch CROSS JOIN handover
    WHERE handover.id = stretch.handover AND project = ${project} AND at < ${before} AND root NOT IN (SELECT root FROM job)
      AND NOT EXISTS (SELECT 1 FROM forwarded WHERE event < through_seq)
    ORDER BY session, after_seq LIMIT ${PAGE}`
  for (const { session, after_seq, through_seq } of stretches) {
    const gone = yield* sql<{ at: number }>`DELETE FROM event
      WHERE session = ${session} AND seq > ${after_seq} AND seq <= ${through_seq} RETURNING at`
    yield* Dropped.note(
      sql,
      session,
      gone.reduce((latest, { at }) => Math.max(latest, at), 0),
    )
    // A fold's state quotes the events that it has seen.
    yield* sql`DELETE FROM checkpoint WHERE session = ${session} AND NOT EXISTS (SELECT 1 FROM event WHERE session = ${session})`
    yield* sql`DELETE FROM stretch WHERE session = ${session} AND after_seq = ${after_seq}`
  }
  return stretches.length
})

/** Drops old detail. Sessions, hand-overs, each request's tokens and cost, and what was learnt all stay. */
export const sweep: Effect.Effect<void, Errors.Store, SqlClient | Settings.Service> = Effect.gen(function* () {
  const sql = yield* SqlClient
  const settings = yield* Settings.Service
  const now = yield* Clock.currentTimeMillis
  const projects = yield* sql<{
    project: string
  }>`SELECT DISTINCT project FROM handover WHERE id IN (SELECT handover FROM stretch)`
  for (const { project } of projects) {
    const kept = (yield* settings.values({ project })).get(RetentionSettings.days)
    if (kept === 0) continue
    const before = Math.floor(now - Math.max(kept * DAY_MS, Dropped.MIN_AGE_MS))
    yield* sql`UPDATE side_call SET prompt = '', payload = 'null', text = NULL
      WHERE ended_at < ${before} AND prompt <> '' AND root NOT IN (SELECT root FROM job)
        AND EXISTS (SELECT 1 FROM session WHERE session.key = side_call.root AND project = ${project})`
    const page = Effect.tap(sql.withTransaction(dropEvents(sql, project, before)), Effect.yieldNow)
    yield* Effect.repeat(page, { while: (dropped) => dropped === PAGE })
  }
})
