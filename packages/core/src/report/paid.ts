export * as Paid from "./paid"
import type { Requests } from "../ledger/requests"
import { Price } from "../price/price"

/** The usual proportions, for a model whose cost only the host knows. */
const TYPICAL: Price.Rates = {
  input: 1,
  cache_read: 0.1,
  cache_write: 1.25,
  cache_write_1h: 2,
  output: 5,
  source: "library",
}

/** USD for one token of a request's input. */
export interface Rates {
  /** One that the cache did not hold. */
  readonly fresh: number
  /** One that was sent before. With no cache at work, that costs as much as a fresh one. */
  readonly resent: number
}

/** Splits what a request cost over its tokens. Nothing when that cost is unknown. */
export function rates(request: Requests.Row, own: Price.Own, cached: boolean): Rates | undefined {
  const { model, at, cost, input, cache_write } = request
  const listed = Price.rates({ model: model ?? undefined, at, own, context: Price.contextOf(request) }) ?? TYPICAL
  if (cost === null) return undefined
  const scale = cost / (Price.costAt(listed, request) || Infinity)
  const uncached = Price.costAt(listed, { ...request, cache_read: 0, output: 0 }) / (input + cache_write)
  const fresh = scale * (input + cache_write > 0 ? uncached : listed.input)
  return { fresh, resent: cached ? scale * listed.cache_read : fresh }
}
