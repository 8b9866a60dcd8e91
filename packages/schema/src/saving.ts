export * as Saving from "./saving"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"

export const Mechanism = Schema.Literals(["tools", "trim", "mask"])
export type Mechanism = typeof Mechanism.Type

export const Query = Schema.Struct({
  /** Unix ms, both inclusive. */
  from: optional(Field.UnixMs),
  to: optional(Field.UnixMs),
  host: optional(Field.Host),
  /** A session, with its children. */
  session: optional(Field.Name),
  /** A project's ID. */
  project: optional(Field.Path),
})
export type Query = typeof Query.Type

/** An estimate in USD, from four characters to a token. Requests with no known price count in `tokens` only. */
export const Part = Schema.Struct({
  mechanism: Mechanism,
  title: Schema.String,
  /** Left out of requests, counted again for each request. */
  tokens: Schema.Int,
  gross: Schema.Finite,
  /** What was written to the cache again because of a batch or a tool's return. */
  rewrite_cost: Schema.Finite,
  recalls: Schema.Int,
  /** The requests that asked for something back, what they brought, and under `tools` the recall tool's definition. */
  recall_cost: Schema.Finite,
  net: Schema.Finite,
}).annotate({ identifier: "SavingPart" })
export type Part = typeof Part.Type

/** What a request was the first to go without: so many tools or outputs, of about so many tokens. */
export const Cut = Schema.Struct({
  at: Field.UnixMs,
  mechanism: Mechanism,
  count: Field.Count,
  tokens: Field.Count,
}).annotate({ identifier: "SessionCut" })
export type Cut = typeof Cut.Type

export const Group = Schema.Struct({
  sessions: Field.Count,
  /** Side calls included. */
  mean_cost: Field.Usd,
  mean_calls: Schema.Finite,
}).annotate({ identifier: "HoldoutGroup" })
export type Group = typeof Group.Type

/** Measured, among the priced sessions that began while a holdout was on. */
export const Holdout = Schema.Struct({
  cut: Group,
  untouched: Group,
  /** The share of a session's cost that was saved, and half of its 95% interval. Absent under two sessions a group. */
  saved: optional(Schema.Finite),
  margin: optional(Schema.Finite),
}).annotate({ identifier: "Holdout" })
export type Holdout = typeof Holdout.Type

export const Info = Schema.Struct({
  parts: Schema.Array(Part),
  /** Of all parts. Cutting makes no side calls; the report subtracts those of Tenure as a whole. */
  net: Schema.Finite,
  /** What the sessions in shadow mode would have saved. It is in no part. */
  shadow_net: Schema.Finite,
  holdout: optional(Holdout),
}).annotate({ identifier: "ContextSaving" })
export type Info = typeof Info.Type
