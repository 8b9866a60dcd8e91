export * as Misses from "./misses"
import type { Report } from "@tenure/schema/report"
import type { Requests } from "../ledger/requests"
import { Price } from "../price/price"
import { Paid } from "./paid"

const SHORT_LIFE_MS = 5 * 60_000
const LONG_LIFE_MS = 60 * 60_000
/** Providers cache in blocks, and the newest turn is often not in one yet. */
const MIN_TOKENS = 2048
const MIN_SHARE = 0.2
/** A context that shrinks to less than this share was compacted or cleared, and so is another text. */
const SAME_TEXT_SHARE = 0.7

export const continues = (earlierContext: number, context: number): boolean =>
  context >= earlierContext * SAME_TEXT_SHARE

const plainModel = ({ model }: Requests.Row): string | undefined => model?.split("#", 1)[0]

/** The cache misses among one session's requests, which come oldest first. */
export function find(requests: readonly Requests.Row[], own: Price.Own): Map<Requests.Row, Report.Miss> {
  const misses = new Map<Requests.Row, Report.Miss>()
  let previous: Requests.Row | undefined
  let lifeMs = SHORT_LIFE_MS
  for (const request of requests) {
    if (request.purpose === "compaction") previous = undefined
    if (request.purpose !== "agent" || Price.contextOf(request) === 0) continue
    const miss = previous && between(previous, request, lifeMs, own)
    if (miss) misses.set(request, miss)
    if (request.cache_write > 0) lifeMs = request.cache_write_1h > 0 ? LONG_LIFE_MS : SHORT_LIFE_MS
    previous = request
  }
  return misses
}

function between(
  previous: Requests.Row,
  request: Requests.Row,
  lifeMs: number,
  own: Price.Own,
): Report.Miss | undefined {
  const context = Price.contextOf(request)
  if (!continues(Price.contextOf(previous), context)) return undefined
  // Only what the provider has shown to be in its cache counts, so a model with no cache has no misses.
  const held = Math.min(previous.cache_read + previous.cache_write, context)
  const tokens = held - request.cache_read
  if (tokens < Math.max(MIN_TOKENS, held * MIN_SHARE)) return undefined
  const paid = Paid.rates(request, own, true)
  const expired = request.at - previous.at > lifeMs
  const cause = expired ? "expired" : plainModel(request) === plainModel(previous) ? "changed" : "model"
  return { cause, tokens, cost: paid && tokens * Math.max(0, paid.fresh - paid.resent) }
}
