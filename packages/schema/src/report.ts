export * as Report from "./report"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"
import { Tokens } from "./tokens"

export const By = Schema.Literals(["day", "month", "project", "model", "host", "session"])
export type By = typeof By.Type

export const Day = Schema.String.check(Schema.isPattern(/^\d{4}-\d\d-\d\d$/, { expected: "a day as YYYY-MM-DD" }))

export const Query = Schema.Struct({
  /** `day` when absent. */
  by: optional(By),
  /** The first and the last day to count. */
  since: optional(Day),
  until: optional(Day),
  /** An IANA time zone, which days follow. The service's own when absent. */
  zone: optional(Field.Name),
  host: optional(Field.Host),
  /** A project's ID, or a directory in it. */
  project: optional(Field.Path),
  /** `time` keeps the latest rows under a limit, `cost` the dearest. Days, months and sessions go by time when absent. */
  sort: optional(Schema.Literals(["time", "cost"])),
  limit: optional(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 1_000_000 }))),
})
export type Query = typeof Query.Type

/** Sums may pass the limit on one request's count. */
const Sum = Schema.Int

export const Totals = Schema.Struct({
  requests: Sum,
  tokens: Schema.Struct({ input: Sum, cache_read: Sum, cache_write: Sum, output: Sum }),
  /** USD at API prices. Absent when the price of any request is unknown. */
  cost: optional(Field.Usd),
  /** Of the requests whose price is known. */
  known_cost: Field.Usd,
  unpriced_requests: Sum,
}).annotate({ identifier: "ReportTotals" })
export type Totals = typeof Totals.Type

export const Row = Schema.Struct({
  /** The day, month, project, model, host or session ID. Empty for a model that the host did not name. */
  key: Schema.String,
  ...Totals.fields,
  /** These four are on a session's row. */
  host: optional(Field.Host),
  project: optional(Schema.String),
  model: optional(Schema.String),
  active_at: optional(Field.UnixMs),
}).annotate({ identifier: "ReportRow" })
export type Row = typeof Row.Type

export const WasteKind = Schema.Literals([
  "expired_cache",
  "broken_cache",
  "unused_tools",
  "stale_output",
  "loops",
  "repeated_failures",
])
export type WasteKind = typeof WasteKind.Type

/** An estimate. Kinds can overlap, so their costs do not add up. */
export const Waste = Schema.Struct({
  kind: WasteKind,
  title: Schema.String,
  count: Sum,
  tokens: Sum,
  /** Of the cases whose price is known. */
  cost: Field.Usd,
  remedy: Schema.String,
}).annotate({ identifier: "Waste" })
export type Waste = typeof Waste.Type

export const Saving = Schema.Struct({ kind: Schema.String, title: Schema.String, cost: Schema.Finite })
export type Saving = typeof Saving.Type

/** Estimates, but for the side calls. `net` is below zero when Tenure cost more than it saved. */
export const Savings = Schema.Struct({
  parts: Schema.Array(Saving),
  gross: Schema.Finite,
  side_calls: Sum,
  side_call_cost: Field.Usd,
  /** Side calls whose price is unknown, and so is not subtracted. */
  unpriced_side_calls: Sum,
  net: Schema.Finite,
}).annotate({ identifier: "Savings" })
export type Savings = typeof Savings.Type

export const Info = Schema.Struct({
  by: By,
  zone: Schema.String,
  /** Days and months oldest first, sessions latest first, the rest dearest first. */
  rows: Schema.Array(Row),
  /** The limit left rows out. The total still counts them. */
  more: Schema.Boolean,
  total: Totals,
  /** What hosts spent on naming sessions, where they say. It is in no row. */
  title_cost: Field.Usd,
  unpriced_models: Schema.Array(Schema.String),
  /** Every kind, dearest first. */
  waste: Schema.Array(Waste),
  /** The spend whose tool calls were read. Waste of tools, output, loops and failures is looked for only there. */
  studied_cost: Field.Usd,
  /** An estimate of what cuts would have saved in the studied sessions that were imported, or ran in shadow. */
  would_save: Field.Usd,
  savings: Savings,
}).annotate({ identifier: "Report" })
export type Info = typeof Info.Type

export const Miss = Schema.Struct({
  /** `expired`: the pause outlasted the cache. `model`: another model. `changed`: the start of the request changed. */
  cause: Schema.Literals(["expired", "model", "changed"]),
  /** Paid for again, although the request before had them. */
  tokens: Field.Count,
  /** Above what reading them from the cache would have cost. */
  cost: optional(Field.Usd),
}).annotate({ identifier: "CacheMiss" })
export type Miss = typeof Miss.Type

export const Step = Schema.Struct({
  at: Field.UnixMs,
  /** The ID of the child session that made the request. */
  child: optional(Field.Name),
  model: optional(Schema.String),
  purpose: Schema.Literals(["agent", "title", "compaction"]),
  /** All of the request's input, cached or not. */
  context: Sum,
  tokens: Tokens,
  cost: optional(Field.Usd),
  miss: optional(Miss),
}).annotate({ identifier: "TimelineStep" })
export type Step = typeof Step.Type

/** The model requests of a session and its children, oldest first. */
export const Timeline = Schema.Struct({ steps: Schema.Array(Step) }).annotate({ identifier: "Timeline" })
export type Timeline = typeof Timeline.Type
