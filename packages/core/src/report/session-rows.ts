export * as SessionRows from "./session-rows"
import type { Report } from "@tenure/schema/report"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Sql } from "../store/sql"
import { Scope } from "./scope"
import { Sums } from "./sums"

const PAGE = 250

interface Root {
  readonly key: string
  readonly id: string
  readonly host: string
  readonly project: string
  readonly model: string | null
  readonly active_at: number
}

/** A row for each session with a request in scope, its children's included. Latest first, and at least `wanted` if there are as many. */
export const latest = Effect.fnUntraced(function* (
  sql: SqlClient,
  scope: Scope.Info,
  wanted: number,
): Effect.fn.Return<Report.Row[], Errors.Store> {
  const rows: Report.Row[] = []
  let last = { active_at: Number.MAX_SAFE_INTEGER, key: "" }
  while (rows.length < wanted) {
    const roots = yield* sql<Root>`SELECT key, id, host, project, model, active_at FROM session
      WHERE active_at >= ${scope.since?.from ?? 0} AND active_at <= ${last.active_at}
        AND (active_at < ${last.active_at} OR key > ${last.key}) AND parent IS NULL AND ${Sql.matching(sql, { host: scope.host })}
      ORDER BY active_at DESC, key LIMIT ${PAGE}`
    if (roots.length === 0) break
    const sums = yield* sql<Sums.Info & { root: string }>`SELECT root, ${sql.literal(Sums.OF_REQUESTS)}
      FROM session CROSS JOIN request WHERE ${sql.in(
        "root",
        roots.map(({ key }) => key),
      )} AND request.session = session.key
        AND purpose <> 'title' AND ${Scope.events(sql, scope, "at")} GROUP BY root`
    const byRoot = new Map(sums.map((sum) => [sum.root, sum]))
    for (const { key, id, host, project, model, active_at } of roots) {
      const sum = byRoot.get(key)
      if (sum) rows.push({ key: id, ...Sums.toTotals(sum), host, project, model: model ?? undefined, active_at })
    }
    last = roots.at(-1)!
    yield* Effect.yieldNow
  }
  return rows
})
