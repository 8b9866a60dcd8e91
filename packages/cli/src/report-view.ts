export * as ReportView from "./report-view"
import type { Client } from "@tenure/client"
import { Csv } from "./csv"
import { Format } from "./format"
import { Table } from "./table"

export type Report = Awaited<ReturnType<Client["report"]["get"]>>
type Row = Report["rows"][number]

const NO_MODEL = "(not named)"

export const zone = (): string => new Intl.DateTimeFormat().resolvedOptions().timeZone

export function cost({ cost: whole, known_cost }: Report["total"]): string {
  return whole === undefined && known_cost > 0 ? `${Format.usd(known_cost)} + unknown` : Format.usd(whole)
}

const SESSION_COLUMNS: readonly Table.Column<Row>[] = [
  { title: "host", cell: ({ host }) => host ?? "" },
  { title: "last active", cell: ({ active_at }) => (active_at === undefined ? "" : Format.time(active_at)) },
  { title: "project", cell: ({ project }) => project ?? "" },
]

const SUM_COLUMNS: readonly Table.Column<Row>[] = [
  { title: "requests", cell: ({ requests }) => Format.count(requests), right: true },
  { title: "input", cell: ({ tokens }) => Format.count(tokens.input), right: true },
  { title: "cache read", cell: ({ tokens }) => Format.count(tokens.cache_read), right: true },
  { title: "cache write", cell: ({ tokens }) => Format.count(tokens.cache_write), right: true },
  { title: "output", cell: ({ tokens }) => Format.count(tokens.output), right: true },
  { title: "cost", cell: cost, right: true },
]

function spend({ by, zone: inZone, rows, total, more }: Report): string[] {
  const columns = [
    { title: by === "day" || by === "month" ? `${by} (${inZone})` : by, cell: ({ key }: Row) => key || NO_MODEL },
    ...(by === "session" ? SESSION_COLUMNS : []),
    ...SUM_COLUMNS,
  ]
  return [
    ...Table.render([...rows, { key: "total", ...total }], columns),
    ...(more ? [`The total counts more than these ${rows.length} rows; --limit lists more.`] : []),
  ]
}

export function waste(report: Report): string[] {
  const found = report.waste.filter(({ tokens }) => tokens > 0)
  if (found.length === 0) return []
  const table = Table.render(found, [
    { title: "waste", cell: ({ title }) => title },
    { title: "cases", cell: ({ count }) => Format.count(count), right: true },
    { title: "estimate", cell: (one) => Format.usd(one.cost || undefined), right: true },
    { title: "remedy", cell: ({ remedy }) => remedy },
  ])
  const avoidable = `Tenure's cuts would have saved about ${Format.usd(report.would_save)} in sessions that ran without them.`
  return ["", ...table, ...(report.would_save > 0 ? [avoidable] : [])]
}

/** Also when no waste was found, which would else read as there being none. */
function coverage({ studied_cost, total }: Report): string[] {
  if (studied_cost >= total.known_cost * 0.95) return []
  return [
    `Tool calls have been searched for waste in ${Format.usd(studied_cost)} of this spend, so only waste of caches is complete. A live session is searched at its hand-over, and \`tenure import --full\` reads all that is stored.`,
  ]
}

function savings({
  savings: { parts, gross, side_calls, side_call_cost, unpriced_side_calls, net },
}: Report): string[] {
  if (gross === 0 && side_calls === 0) return []
  const unpriced = unpriced_side_calls > 0 ? `, ${unpriced_side_calls} at an unknown price` : ""
  const rows = [
    ...parts,
    { title: `Its own side calls (${Format.count(side_calls)}${unpriced})`, cost: -side_call_cost },
    { title: gross === 0 ? "Net" : "Net (estimate)", cost: net },
  ]
  return [
    "",
    ...Table.render(rows, [
      { title: "saved by Tenure", cell: ({ title }) => title },
      { title: "", cell: (row) => Format.usd(row.cost), right: true },
    ]),
  ]
}

export function notes({ unpriced_models, title_cost }: Report): string[] {
  const models = unpriced_models.map((model) => model || NO_MODEL).join(", ")
  return [
    "",
    "Costs are at API prices, also for use under a subscription.",
    ...(title_cost > 0 ? [`Hosts spent ${Format.usd(title_cost)} more on naming sessions.`] : []),
    ...(models
      ? [
          `No price is known for ${models}. Give yours, in USD per million tokens: tenure config set prices '{"MODEL": {"input": 3, "output": 15}}'`,
        ]
      : []),
  ]
}

export const lines = (report: Report): string[] => [
  ...spend(report),
  ...waste(report),
  ...coverage(report),
  ...savings(report),
  ...notes(report),
]

/** The rows alone, so that a column can be summed. An unknown cost is an empty cell. */
export function csv({ by, rows }: Report): string {
  const sums = [
    "requests",
    "input",
    "cache_read",
    "cache_write",
    "output",
    "cost",
    "known_cost",
    "unpriced_requests",
  ] as const
  const about = by === "session" ? (["host", "project", "model", "active_at"] as const) : []
  const cells = (row: Row): Csv.Cell[] => {
    const flat = { ...row, ...row.tokens, active_at: row.active_at && new Date(row.active_at).toISOString() }
    return [row.key, ...[...about, ...sums].map((column) => flat[column])]
  }
  return Csv.render([[by, ...about, ...sums], ...rows.map(cells)])
}
