export * as SessionRows from "./session-rows"
import type { Report } from "@tenure/schema/report"
import { Array, Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Usage } from "../ledger/usage"
import { Sql } from "../store/sql"
import { Scope } from "./scope"
import { Sums } from "./sums"

const PAGE = 250
/** Each further look for the dearest reads every session again, so it takes many more. */
const WIDEN_FACTOR = 20

interface Root {
  readonly key: string
  readonly id: string
  readonly host: string
  readonly project: string
  readonly model: string | null
  readonly active_at: number
}

const ROOT_COLUMNS = "key, id, host, project, model, active_at"

/** A row for each of these that has a request in scope, its children's included. */
const rowsOf = Effect.fnUntraced(function* (
  sql: SqlClient,
  scope: Scope.Info,
  roots: readonly Root[],
): Effect.fn.Return<Report.Row[], Errors.Store> {
  const keys = roots.map(({ key }) => key)
  const sums = yield* sql<Sums.Info & { root: string }>`SELECT root, ${sql.literal(Sums.OF_REQUESTS)}
    FROM session CROSS JOIN request WHERE ${sql.in("root", keys)} AND request.session = session.key
      AND purpose <> 'title' AND ${Scope.events(sql, scope, "at")} GROUP BY root`
  const byRoot = new Map(sums.map((sum) => [sum.root, sum]))
  // Lets hooks in between two pages.
  yield* Effect.yieldNow
  return roots.flatMap(({ key, id, host, project, model, active_at }) => {
    const sum = byRoot.get(key)
    return sum ? [{ key: id, ...Sums.toTotals(sum), host, project, model: model ?? undefined, active_at }] : []
  })
})

/** Latest first, and at least `wanted` if there are as many. */
export const latest = Effect.fnUntraced(function* (
  sql: SqlClient,
  scope: Scope.Info,
  wanted: number,
): Effect.fn.Return<Report.Row[], Errors.Store> {
  const rows: Report.Row[] = []
  let last = { active_at: Number.MAX_SAFE_INTEGER, key: "" }
  while (rows.length < wanted) {
    const roots = yield* sql<Root>`SELECT ${sql.literal(ROOT_COLUMNS)} FROM session
      WHERE active_at >= ${scope.since?.from ?? 0} AND active_at <= ${last.active_at}
        AND (active_at < ${last.active_at} OR key > ${last.key}) AND parent IS NULL AND ${Sql.matching(sql, { host: scope.host })}
      ORDER BY active_at DESC, key LIMIT ${PAGE}`
    if (roots.length === 0) break
    rows.push(...(yield* rowsOf(sql, scope, roots)))
    last = roots.at(-1)!
  }
  return rows
})

/**
 * In no order, rows among which are the `wanted` dearest. A session costs no more in scope than in all, so requests
 * are summed only until no session is left whose whole cost could earn it a place.
 */
export const dearest = Effect.fnUntraced(function* (
  sql: SqlClient,
  scope: Scope.Info,
  wanted: number,
): Effect.fn.Return<Report.Row[], Errors.Store> {
  const { since, until, host, project } = scope
  for (let take = Math.max(PAGE, wanted); Number.isSafeInteger(take); take *= WIDEN_FACTOR) {
    const families = yield* sql<{ root: string; whole: number }>`SELECT root, SUM(cost) AS whole FROM session
      WHERE active_at + 0 >= ${since?.from ?? 0} AND started_at < ${until?.until ?? Number.MAX_SAFE_INTEGER}
        AND ${Sql.matching(sql, { host, project })} GROUP BY root ORDER BY whole DESC, root LIMIT ${take}`
    const rows: Report.Row[] = []
    for (const page of Array.chunksOf(families, PAGE)) {
      const keys = page.map(({ root }) => root)
      const roots = yield* sql<Root>`SELECT ${sql.literal(ROOT_COLUMNS)} FROM session WHERE ${sql.in("key", keys)}
        ORDER BY active_at DESC, key`
      rows.push(...(yield* rowsOf(sql, scope, roots)))
      const bound = Usage.dollars(page.at(-1)!.whole)
      if (rows.filter(({ known_cost }) => known_cost >= bound).length >= wanted) return rows
    }
    if (families.length < take) return rows
  }
  return yield* latest(sql, scope, Infinity)
})
