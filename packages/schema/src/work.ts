export * as Work from "./work"
import { Schema } from "effect"
import { Delivery } from "./delivery"
import { Field } from "./field"
import { optional } from "./optional"
import { SessionModel } from "./session-model"
import { StatedTokens } from "./tokens"

export const MAX_WAIT_MS = 60_000

/** A runner (a shim, or a process with the host's environment) asks for work that only it can do. */
export const Claim = Schema.Struct({
  host: Field.Host,
  /** The runner serves sessions of this directory only, since providers can be set per project. */
  directory: Field.Path,
  /** The runner's process; work goes to the process that hosts the session for as long as that one lives. */
  pid: optional(Schema.Int),
  /** The kinds of work that this runner can do. */
  kinds: Schema.Array(Schema.String),
  /** Take this one item or nothing. */
  only: optional(Field.Name),
  /** How long to hold the request open when there is nothing yet. */
  wait_ms: Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: MAX_WAIT_MS })),
}).annotate({ identifier: "WorkClaim" })
export type Claim = typeof Claim.Type

export const SideCallItem = Schema.Struct({
  kind: Schema.Literal("side_call"),
  id: Field.Name,
  session: Field.Name,
  /** Absent when the host chooses. */
  model: optional(SessionModel),
  prompt: Schema.String,
  /** The lease: past it the call counts as lost, and is not sent again. */
  limit_ms: Schema.Int,
}).annotate({ identifier: "SideCallWork" })
export type SideCallItem = typeof SideCallItem.Type

/** Show `notice` to the user. For `queue`, also start a turn with `text`; for `interrupt`, also end the turn. */
export const DeliveryItem = Schema.Struct({
  kind: Schema.Literal("delivery"),
  id: Field.Name,
  session: Field.Name,
  mode: Delivery.Mode,
  text: optional(Schema.String),
  notice: Schema.String,
}).annotate({ identifier: "DeliveryWork" })
export type DeliveryItem = typeof DeliveryItem.Type

export const Item = Schema.Union([SideCallItem, DeliveryItem]).annotate({ identifier: "WorkItem" })
export type Item = typeof Item.Type

export const Claimed = Schema.Struct({
  work: Schema.Array(Item),
  /** More may come soon, so a runner that is about to exit should leave a one-shot runner behind. */
  expected: Schema.Boolean,
}).annotate({ identifier: "WorkClaimed" })
export type Claimed = typeof Claimed.Type

/** How one piece of work went. With no `error` it was done. */
export const Outcome = Schema.Struct({
  text: optional(Schema.String),
  /** The model that answered, where the host chose it or the request named it by an alias. */
  model: optional(SessionModel),
  tokens: optional(StatedTokens),
  cost: optional(Field.StatedUsd),
  /** `tokens` and `cost` are the runner's estimate. */
  estimated: optional(Schema.Boolean),
  /** The provider's or the host's own words. */
  error: optional(Schema.String),
  /** With `error`: nobody knows whether the provider did the work, as after a time-out. */
  uncertain: optional(Schema.Boolean),
})
export type Outcome = typeof Outcome.Type

export const Result = Schema.Struct({ kind: Schema.String, id: Field.Name, ...Outcome.fields }).annotate({
  identifier: "WorkResult",
})
export type Result = typeof Result.Type
