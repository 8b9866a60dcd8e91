export * as Overview from "./overview"
import type { Status } from "@tenure/schema/status"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Day } from "../day"
import type { Errors } from "../errors"
import { Usage } from "../ledger/usage"
import { Sessions } from "../session/sessions"
import { Settings } from "../setting/settings"

const MAX_LIVE_SHOWN = 100

export type Problems = Effect.Effect<readonly string[], Errors.Store>

export interface Interface {
  readonly status: Effect.Effect<Status.Info, Errors.Store>
  /** Adds to the problems that `status` and `doctor` show. */
  readonly report: (problems: Problems) => void
  /** Whether a session waits for its hand-over, a job for its turn, or a side call for its result. */
  readonly pending: Effect.Effect<boolean, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Overview") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const sessions = yield* Sessions.Service
    const settings = yield* Settings.Service
    const yesterday = Effect.map(Clock.currentTimeMillis, (now) => Day.start(now, -1))

    /** A bad value in a host's environment shows only in its sessions: that of live ones, and of each host's latest. */
    const badEnvironments = Effect.gen(function* () {
      const rows = yield* sql<{ host: string; settings: string }>`SELECT DISTINCT host, settings FROM (
          SELECT host, settings, due_at, ROW_NUMBER() OVER (PARTITION BY host ORDER BY active_at DESC) AS place
          FROM session WHERE active_at >= ${yield* yesterday}
        ) AS recent WHERE (place = 1 OR due_at IS NOT NULL) AND settings <> '{}' LIMIT 20`
      const problems = yield* Effect.forEach(rows, (row) =>
        Effect.map(settings.list({ settings: JSON.parse(row.settings) }), (list) =>
          list.flatMap(({ problem }) =>
            problem?.startsWith("TE_") ? `In ${row.host}'s environment, ${problem}.` : [],
          ),
        ),
      )
      return problems.flat()
    })

    const failingModels = Effect.gen(function* () {
      const rows = yield* sql<{ error: string }>`SELECT error FROM side_call WHERE error IS NOT NULL AND seq IN (
        SELECT MAX(seq) FROM side_call WHERE sent_at >= ${yield* yesterday} AND ended_at IS NOT NULL GROUP BY host, source)`
      return rows.map((row) => row.error)
    })

    const reports: Problems[] = [badEnvironments, failingModels]

    const status = Effect.gen(function* () {
      const midnight = Day.start(yield* Clock.currentTimeMillis)
      const [sums] = yield* sql<Status.Info["today"] & { live_count: number }>`SELECT * FROM
        (SELECT COUNT(*) AS live_count FROM session WHERE due_at IS NOT NULL) AS live,
        (SELECT COALESCE(SUM(cost), 0) AS cost, COUNT(*) FILTER (WHERE cost IS NULL AND input + output > 0) AS unpriced_requests
          FROM request WHERE at >= ${midnight}) AS agents,
        (SELECT COUNT(charged) AS side_calls, COALESCE(SUM(cost), 0) AS side_call_cost
          FROM side_call WHERE sent_at >= ${midnight}) AS own`
      const { live_count, ...today } = sums!
      return {
        live_count,
        live: yield* sessions.live(MAX_LIVE_SHOWN),
        today: { ...today, cost: Usage.dollars(today.cost), side_call_cost: Usage.dollars(today.side_call_cost) },
        problems: [...new Set((yield* Effect.all(reports)).flat())],
      }
    })

    const pending = Effect.map(
      sql`SELECT 1 AS found FROM session WHERE due_at IS NOT NULL UNION ALL SELECT 1 FROM job
        UNION ALL SELECT 1 FROM side_call WHERE ended_at IS NULL AND state = 'sent' LIMIT 1`,
      (rows) => rows.length > 0,
    )

    return Service.of({ status, pending, report: (problems) => void reports.push(problems) })
  }),
)
