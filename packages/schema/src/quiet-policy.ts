import { Schema } from "effect"

export const QuietPolicy = Schema.Struct({
  /** Whether silence hands the session over. */
  enabled: Schema.Boolean,
  quiet_ms: Schema.Finite,
  /** How long work in flight may hold the window open. */
  hold_ms: Schema.Finite,
}).annotate({ identifier: "QuietPolicy" })
export type QuietPolicy = typeof QuietPolicy.Type
