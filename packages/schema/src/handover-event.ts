import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"
import { SessionModel } from "./session-model"

export const EndReason = Schema.Literals(["idle", "run", "exit", "deleted", "manual", "recovered", "imported"])
export type EndReason = typeof EndReason.Type

export const HandoverEvent = Schema.Struct({
  /** Rises with each hand-over; a stream resumes after it. */
  id: Schema.Int,
  host: Field.Host,
  session: Field.Name,
  project: Schema.String,
  end_reason: EndReason,
  model: optional(SessionModel),
  /** How many events the stretch holds, those of child sessions included. */
  events: Field.Count,
  at: Field.UnixMs,
}).annotate({ identifier: "HandoverEvent" })
export type HandoverEvent = typeof HandoverEvent.Type
