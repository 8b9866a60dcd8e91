import { Effect, Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"

const CountOrZero = Field.Count.pipe(Schema.withDecodingDefaultKey(Effect.succeed(0)))

export const Tokens = Schema.Struct({
  /** Uncached input only. */
  input: Field.Count,
  cache_read: CountOrZero,
  cache_write: CountOrZero,
  /** The part of `cache_write` that went to a one-hour cache. */
  cache_write_1h: optional(Field.Count),
  /** Reasoning included. */
  output: Field.Count,
}).annotate({ identifier: "Tokens" })
export type Tokens = typeof Tokens.Type
