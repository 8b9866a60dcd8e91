import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"

/** `provider/model#variant`, or a host's own name for a model. The model's ID may itself hold `/`, `:` or `@`. */
export const SessionModel = Field.Name
export type SessionModel = typeof SessionModel.Type

export const ModelChoice = Schema.Struct({
  /** Absent when the host chooses. */
  model: optional(SessionModel),
  /** The key of the setting that named it, else `session` or `host_default`. */
  source: Schema.String,
}).annotate({ identifier: "ModelChoice" })
export type ModelChoice = typeof ModelChoice.Type
