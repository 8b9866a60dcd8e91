export * as Period from "./period"
import type { Report } from "@tenure/schema/report"
import type { Route } from "./route"

const DAY_MS = 86_400_000
const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone

export interface Info {
  readonly value: string
  readonly label: string
  readonly days?: number
}

export const ALL: readonly Info[] = [
  { value: "7d", label: "7 days", days: 7 },
  { value: "30d", label: "30 days", days: 30 },
  { value: "90d", label: "90 days", days: 90 },
  { value: "all", label: "All time" },
]

export const of = (route: Route.Info): Info => ALL.find(({ value }) => value === route.period) ?? ALL[1]!

/** A day in the browser's time zone, as YYYY-MM-DD. */
function daysAgo(days: number): string {
  const now = new Date()
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - days)).toISOString().slice(0, 10)
}

/** What the reports of a view cover. */
export function scope(route: Route.Info): Report.Query {
  const { days } = of(route)
  return { zone, project: route.project, since: days === undefined ? undefined : daysAgo(days - 1) }
}

/** Every day or month from the first up to today, so that one without spend keeps its place in a chart. */
export function keys(by: Report.By, first: string): string[] {
  const [start, end] = [Date.parse(first), Date.parse(daysAgo(0))]
  const days = Array.from({ length: (end - start) / DAY_MS + 1 }, (_, index) => new Date(start + index * DAY_MS))
  return [...new Set(days.map((day) => day.toISOString().slice(0, by === "month" ? 7 : 10)))]
}
