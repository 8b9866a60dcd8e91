export * as Plan from "./plan"
import { Schema } from "effect"
import { Context } from "./context"
import { Delivery } from "./delivery"
import { Event } from "./event"
import { Field } from "./field"
import { optional } from "./optional"

/** Asked before each model request. */
export const Request = Schema.Struct({
  ...Event.Origin.fields,
  /** Events not sent yet. They are stored first, so that the plan knows of them without a second round trip. */
  events: optional(Event.List),
  /** The shim holds events back, to send them once it has the plan. See `needs_events`. */
  behind: optional(Schema.Boolean),
  /** The answer cannot carry a `nudge`, `notice` or `stop` to the agent, so they go on waiting. */
  peek: optional(Schema.Boolean),
  /**
   * The last tool call in the request, from a shim that edits each request and claims `delivery` work.
   * Nudges then come as `appended`, and notices and interrupts as work.
   */
  last_call: optional(Field.Name),
  /** Saves a second round trip, to `POST /api/context`. */
  context: optional(Context.Question),
}).annotate({ identifier: "PlanRequest" })
export type Request = typeof Request.Type

export const Info = Schema.Struct({
  /** Goes at the end of the host's own system message, and stays the same for the life of a session. */
  system: optional(Schema.String),
  /** For the agent, after all it has seen so far. Like `notice` and `stop` it comes once: never reuse it from a kept plan. */
  nudge: optional(Schema.String),
  /** The known fix for a failure among the request's `events`, to append to that tool result. It also comes once. */
  fix: optional(Schema.String),
  /** A nudge waits, which the events of a request that is `behind` may make needless. Ask again, with them. */
  needs_events: optional(Schema.Boolean),
  /** For the user. */
  notice: optional(Schema.String),
  /** End the turn, for this reason. */
  stop: optional(Schema.String),
  /** Every nudge so far, for a shim that gives `last_call`. */
  appended: optional(Schema.Array(Delivery.Appended)),
  /** The answer to the request's `context`. It comes once. */
  context: optional(Context.Answer),
}).annotate({ identifier: "Plan" })
export type Info = typeof Info.Type
