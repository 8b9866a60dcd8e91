export * as Cut from "./cut"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"

/** The characters from the first offset up to the second give way to the marker, which may be empty. */
export const Splice = Schema.Tuple([Field.Count, Field.Count, Schema.String])
export type Splice = typeof Splice.Type

/** Where a pointer leads: a call's short ID, and which lines of its output. With no lines, to what the agent wrote in it. */
export const Target = Schema.Tuple([Field.Name, Field.Count, Field.Count])
export type Target = typeof Target.Type

/** How one tool output is shown to the model. It holds none of the output's text, so it may be stored. */
export const Info = Schema.Struct({
  /** The output's short ID, which the agent passes to the recall tool. */
  ref: Field.Name,
  /** The length of the output that the splices were made for. */
  chars: Field.Count,
  /** In order, and not overlapping. */
  splices: Schema.Array(Splice),
  targets: optional(Schema.Array(Target)),
  /** Set once a batch has masked the output: the length it was shown at until then. */
  masked_from: optional(Field.Count),
}).annotate({ identifier: "Cut" })
export type Info = typeof Info.Type
