export * as Field from "./field"
import { Schema } from "effect"

const label = (maxLength: number) =>
  Schema.String.check(
    Schema.isMinLength(1),
    Schema.isMaxLength(maxLength),
    Schema.isPattern(/^[^\p{Cc}\p{Cs}]*$/u, { expected: "well-formed text without control characters" }),
  )

/** An ID or name that someone else chose. */
export const Name = label(256)
export const Path = label(4096)
export const Host = Schema.String.check(
  Schema.isPattern(/^[\p{L}\p{N}][\p{L}\p{N} ._@-]{0,63}$/u, { expected: "a host name" }),
)
export const Count = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0))
export const UnixMs = Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 8.64e15 }))
export const Usd = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))
/** One cost or price that someone else states. It is bounded, so that no sum of them can overflow. */
export const StatedUsd = Usd.check(Schema.isLessThanOrEqualTo(1e6))

/** The `TE_<KEY>` values of a host's environment, by setting key. */
export const Environment = Schema.Record(Schema.String, Schema.Union([Schema.String, Schema.Finite, Schema.Boolean]))
export type Environment = typeof Environment.Type
