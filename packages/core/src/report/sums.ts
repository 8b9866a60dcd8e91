export * as Sums from "./sums"
import type { Report } from "@tenure/schema/report"
import { Usage } from "../ledger/usage"

export const COLUMNS = ["count", "input", "cache_read", "cache_write", "output", "cost", "unpriced"] as const

export type Info = Readonly<Record<(typeof COLUMNS)[number], number>>

/** The columns, in their order, over rows of the `request` table. */
export const OF_REQUESTS = `COUNT(*) AS count, CAST(SUM(request.input) AS BIGINT) AS input,
  CAST(SUM(request.cache_read) AS BIGINT) AS cache_read, CAST(SUM(request.cache_write) AS BIGINT) AS cache_write,
  CAST(SUM(request.output) AS BIGINT) AS output, COALESCE(SUM(request.cost), 0) AS cost, COUNT(*) FILTER (
    WHERE request.cost IS NULL AND request.input + request.cache_read + request.cache_write + request.output > 0
  ) AS unpriced`

/** The same over rows of the `daily` table. */
export const OF_DAYS = COLUMNS.map((column) =>
  column === "cost" ? "SUM(cost) AS cost" : `CAST(SUM(${column}) AS BIGINT) AS ${column}`,
).join(", ")

export const total = (rows: readonly Info[]): Info =>
  Object.fromEntries(COLUMNS.map((column) => [column, rows.reduce((sum, row) => sum + row[column], 0)])) as Info

export const toTotals = ({ count, input, cache_read, cache_write, output, cost, unpriced }: Info): Report.Totals => ({
  requests: count,
  tokens: { input, cache_read, cache_write, output },
  cost: unpriced > 0 ? undefined : Usage.dollars(cost),
  known_cost: Usage.dollars(cost),
  unpriced_requests: unpriced,
})
