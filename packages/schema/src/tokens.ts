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

const MAX_STATED = 1e10

/** Those of one request, as someone else states them. They are bounded, so that no sum of them can overflow. */
export const StatedTokens = Tokens.check(
  Schema.makeFilter((tokens) => Object.values(tokens).every((count) => !(count > MAX_STATED)), {
    expected: `at most ${MAX_STATED} tokens of each kind`,
  }),
).annotate({ identifier: "RequestTokens" })
