export * as Run from "./run"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"
import { Tokens } from "./tokens"

/** Recorders write what they do not know as `null`, or leave it out. */
const unknowable = <S extends Schema.Top>(schema: S) => optional(Schema.NullOr(schema))

export const Call = Schema.Struct({
  tool: Schema.Literals(["shell", "read", "edit", "write", "search", "other"]),
  name: Schema.String,
  /** The command, or the arguments as JSON. */
  input: Schema.String,
  output: Schema.String,
  exit: unknowable(Schema.Int),
  error: unknowable(Schema.Boolean),
})
export type Call = typeof Call.Type

/** One model request, and the calls it made. */
export const Step = Schema.Struct({
  text_chars: Field.Count,
  usage: unknowable(Tokens),
  calls: Schema.Array(Call),
})
export type Step = typeof Step.Type

/** A recorded run. How it turned out is not a field, so no decision can depend on it. */
export const Info = Schema.Struct({
  id: Schema.String,
  source: Schema.String,
  repo: Schema.String,
  model: unknowable(Schema.String),
  prompt_chars: Field.Count,
  steps: Schema.Array(Step),
}).annotate({ identifier: "Run" })
export type Info = typeof Info.Type

/** The output of a call is shown as `text` in the requests for step `from` and later. */
export const Edit = Schema.Struct({ step: Field.Count, call: Field.Count, from: Field.Count, text: Schema.String })
export type Edit = typeof Edit.Type

/** What Tenure would have done in a run. Steps and calls count from 0. */
export const Decision = Schema.Struct({
  id: Schema.String,
  steps: Field.Count,
  /** The step after which the guard would first speak. */
  flagged_at: Schema.NullOr(Field.Count),
  /** What the guard saw there. */
  flagged_for: optional(Schema.String),
  edits: Schema.Array(Edit),
  /** The lines the run would have started with. */
  facts: Schema.Array(Schema.String),
}).annotate({ identifier: "RunDecision" })
export type Decision = typeof Decision.Type
