export * as Price from "./price"
import { Field } from "@tenure/schema/field"
import { optional } from "@tenure/schema/optional"
import type { Tokens } from "@tenure/schema/tokens"
import { Schema } from "effect"
import { Library } from "./library"

/** What a user's price that leaves the cache out is taken to charge for it, as multiples of the input price. */
const READ_FACTOR = 0.1
const WRITE_FACTOR = 1.25

/** A user's own prices by model, in USD per million tokens. */
export const Own = Schema.Record(
  Schema.String,
  Schema.Struct({
    input: Field.StatedUsd,
    output: Field.StatedUsd,
    cache_read: optional(Field.StatedUsd),
    cache_write: optional(Field.StatedUsd),
    cache_write_1h: optional(Field.StatedUsd),
  }),
)
export type Own = typeof Own.Type

export type Source = "own" | "reported" | "library"

/** USD for one token of each kind. */
export interface Rates extends Readonly<Record<keyof Tokens, number>> {
  readonly source: Exclude<Source, "reported">
}

export interface Query {
  readonly model?: string | undefined
  /** When the call was made, in Unix ms. */
  readonly at: number
  readonly own?: Own | undefined
}

export interface Info {
  readonly cost: number
  readonly source: Source
}

const withoutVariant = (model: string): string => model.split("#", 1)[0]!

function ownRates(model: string, own: Own): Rates | undefined {
  const keys = Object.keys(own)
  if (keys.length === 0) return undefined
  const plain = withoutVariant(model)
  const key = [model, plain, plain.slice(plain.indexOf("/") + 1)]
    .map((name) => keys.find((candidate) => candidate.toLowerCase() === name.toLowerCase()))
    .find((found) => found !== undefined)
  if (key === undefined) return undefined
  const price = own[key]!
  return {
    input: price.input / 1e6,
    cache_read: (price.cache_read ?? price.input * READ_FACTOR) / 1e6,
    cache_write: (price.cache_write ?? price.input * WRITE_FACTOR) / 1e6,
    cache_write_1h: (price.cache_write_1h ?? price.input * Library.HOUR_WRITE_FACTOR) / 1e6,
    output: price.output / 1e6,
    source: "own",
  }
}

/** The user's rates, else the library's. `context`, all the input of a request, picks the long-context tier. */
export function rates({ model, at, own = {}, context = 0 }: Query & { readonly context?: number }): Rates | undefined {
  if (model === undefined) return undefined
  return ownRates(model, own) ?? Library.rates(withoutVariant(model), at, context)
}

export const contextOf = (tokens: Tokens): number => tokens.input + tokens.cache_read + tokens.cache_write

export function costAt(rate: Rates, tokens: Tokens): number {
  const hour = Math.min(tokens.cache_write_1h ?? 0, tokens.cache_write)
  return (
    tokens.input * rate.input +
    tokens.cache_read * rate.cache_read +
    (tokens.cache_write - hour) * rate.cache_write +
    hour * rate.cache_write_1h +
    tokens.output * rate.output
  )
}

/** The user's own price, else the host's figure when it is not zero, else the library's price, else unknown. */
export function of(
  call: Query & { readonly tokens: Tokens; readonly reported?: number | undefined },
): Info | undefined {
  const rate = rates({ model: call.model, at: call.at, own: call.own, context: contextOf(call.tokens) })
  if (call.reported && rate?.source !== "own") return { cost: call.reported, source: "reported" }
  return rate && { cost: costAt(rate, call.tokens), source: rate.source }
}
