export * as Usage from "./usage"
import type { Tokens } from "@tenure/schema/tokens"

export interface Totals extends Record<keyof Tokens, number> {
  /** Of the requests whose price is known. */
  readonly cost: number
  /** How many requests have no known price. */
  readonly unpriced: number
}

export const none: Totals = {
  input: 0,
  cache_read: 0,
  cache_write: 0,
  cache_write_1h: 0,
  output: 0,
  cost: 0,
  unpriced: 0,
}

export const add = (left: Totals, right: Totals, times: number = 1): Totals => ({
  input: left.input + right.input * times,
  cache_read: left.cache_read + right.cache_read * times,
  cache_write: left.cache_write + right.cache_write * times,
  cache_write_1h: left.cache_write_1h + right.cache_write_1h * times,
  output: left.output + right.output * times,
  cost: left.cost + right.cost * times,
  unpriced: left.unpriced + right.unpriced * times,
})

export const tokensOf = ({ input, cache_read, cache_write, cache_write_1h, output }: Totals): Tokens => ({
  input,
  cache_read,
  cache_write,
  ...(cache_write_1h > 0 && { cache_write_1h }),
  output,
})

/** Sums of floats leave dust far below any price. */
export const dollars = (cost: number): number => Math.max(0, Math.round(cost * 1e10) / 1e10)
