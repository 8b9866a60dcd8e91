export * as Status from "./status"
import { Schema } from "effect"
import { Field } from "./field"
import { Session } from "./session"

export const Health = Schema.Struct({
  service: Schema.Literal("tenure"),
  version: Schema.String,
  pid: Schema.Int,
}).annotate({ identifier: "Health" })
export type Health = typeof Health.Type

export const Info = Schema.Struct({
  live_count: Field.Count,
  /** The most recently active of them. */
  live: Schema.Array(Session.Live),
  today: Schema.Struct({
    /** What the agents' requests with a known price cost. */
    cost: Field.Usd,
    unpriced_requests: Field.Count,
    side_calls: Field.Count,
    side_call_cost: Field.Usd,
  }),
  /** What needs the user's attention, each with its cause. */
  problems: Schema.Array(Schema.String),
}).annotate({ identifier: "Status" })
export type Info = typeof Info.Type
