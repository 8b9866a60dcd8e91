export * as Context from "./context"
import { Schema } from "effect"
import { Cut } from "./cut"
import { Event } from "./event"
import { Field } from "./field"
import { optional } from "./optional"
import { Tool } from "./tool"

export const MAX_OUTPUTS = 100_000

/** A tool output as the host holds it. It is not redacted, and the service never stores it. */
export const Output = Schema.Struct({
  ref: Field.Name,
  /** The step whose call it answers. */
  step: Field.Count,
  /** The length of all else in the request between the output before and this one. */
  gap_chars: Field.Count,
  chars: Field.Count,
  tool: Schema.String,
  input: Schema.Unknown,
  /** Absent for an output that is masked already, or that is to be left as it is. */
  text: optional(Schema.String),
  /** The model has seen it, with `cut` or whole, so it can no longer be trimmed. */
  sent: optional(Schema.Boolean),
  cut: optional(Cut.Info),
}).annotate({ identifier: "ContextOutput" })
export type Output = typeof Output.Type

/** Asked before each model request, by a host that can rewrite its requests. */
export const Question = Schema.Struct({
  /** The token of the last answer. With it `outputs` holds only the new ones; without it, all. */
  token: optional(Field.Name),
  outputs: Schema.Array(Output).check(Schema.isMaxLength(MAX_OUTPUTS)),
  /** How many answers of the model the request holds. */
  step: Field.Count,
  /** The length of what follows the last output. */
  tail_chars: Field.Count,
  /** Since the session's previous request. */
  idle_ms: optional(Field.Count),
  /** The agent can call the recall tool. Without it nothing is cut. */
  way_back: Schema.Boolean,
  /** The tools that the host offers, when they have changed. */
  offers: optional(Tool.Offers),
  /** The tools hidden from this session. Absent until that is settled, which the answer then does. */
  hidden: optional(Schema.Array(Field.Name).check(Schema.isMaxLength(Tool.MAX_OFFERS))),
  /** A hidden tool is back since the previous request. */
  returned: optional(Schema.Boolean),
}).annotate({ identifier: "ContextQuestion" })
export type Question = typeof Question.Type

export const Request = Schema.Struct({ ...Event.Origin.fields, ...Question.fields }).annotate({
  identifier: "ContextRequest",
})
export type Request = typeof Request.Type

export const Answer = Schema.Struct({
  /** Absent when the request's token was not the latest: ask again, with all outputs. */
  token: optional(Field.Name),
  /** New cuts. Each takes the place of any earlier one of its output. */
  cuts: Schema.Array(Cut.Info),
  /** The tools to hide for the life of the session. */
  hidden: optional(Schema.Array(Field.Name)),
  /** Nothing is done to this session, so it needs no recall tool. */
  untouched: optional(Schema.Boolean),
}).annotate({ identifier: "ContextAnswer" })
export type Answer = typeof Answer.Type
