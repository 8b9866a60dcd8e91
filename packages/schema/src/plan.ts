export * as Plan from "./plan"
import { Schema } from "effect"
import { Event } from "./event"
import { optional } from "./optional"

/** Asked before each model request. */
export const Request = Schema.Struct({
  ...Event.Origin.fields,
  /** Events not sent yet. They are stored first, so that the plan knows of them without a second round trip. */
  events: optional(Event.List),
}).annotate({ identifier: "PlanRequest" })
export type Request = typeof Request.Type

export const Info = Schema.Struct({
  /** Goes at the end of the host's own system message, and stays the same for the life of a session. */
  system: optional(Schema.String),
}).annotate({ identifier: "Plan" })
export type Info = typeof Info.Type
