export * as Audit from "./audit"
import { Tally } from "../context/saving/tally"
import type { Requests } from "../ledger/requests"
import type { Tallies } from "../ledger/tallies"
import { Stale } from "../ledger/stale"
import { Price } from "../price/price"
import { Misses } from "./misses"
import { Paid } from "./paid"
import type { Sighting } from "./sighting"
import { Waste } from "./waste"

/** An output that is still sent this many requests after it came is stale. */
const FRESH_REQUESTS = 10

/** What a session's context holds from its earlier stretches. Plain JSON. */
export interface Carried {
  readonly context: number
  /** The tokens of output that came with each of the latest requests, and those that came before. */
  readonly fresh: readonly number[]
  readonly stale: number
  /** The tokens that trimming would have kept out. */
  readonly trimmed: number
}

export const empty: Carried = { context: 0, fresh: [], stale: 0, trimmed: 0 }

/** One stretch of one session. Both lists are oldest first. */
export interface Stretch {
  readonly requests: readonly Requests.Row[]
  readonly calls: readonly Sighting.Info[]
  /** The failures that the project had met before. */
  readonly knownFailures: ReadonlySet<string>
  /** The definitions of tools that were on offer and never called. */
  readonly unusedTools: readonly { readonly chars: number }[]
  readonly own: Price.Own
}

const tokensOf = (items: readonly number[]): number =>
  items.reduce((sum, chars) => sum + chars, 0) / Tally.CHARS_PER_TOKEN

/** Prices a stretch's waste. A call costs its share of the request that took its result to the model. */
export function of(
  before: Carried,
  { requests, calls, knownFailures, unusedTools, own }: Stretch,
): { readonly tallies: Tallies.Row[]; readonly carried: Carried } {
  const tallies = new Map<string, Tallies.Row>()
  const failures = new Set(knownFailures)
  const loops = new Set<number>()
  const cached = requests.some(({ cache_read, cache_write }) => cache_read + cache_write > 0)
  const unused = tokensOf(unusedTools.map(({ chars }) => chars))
  let carried = before
  let next = 0
  for (const request of requests) {
    const add = (kind: string, count: number, tokens: number, cost: number): void => {
      if (tokens === 0) return
      const at = Stale.slotOf(request.at)
      const sum = tallies.get(`${kind} ${at}`) ?? { session: request.session, kind, at, count: 0, tokens: 0, cost: 0 }
      tallies.set(`${kind} ${at}`, {
        ...sum,
        count: sum.count + count,
        tokens: sum.tokens + tokens,
        cost: sum.cost + cost,
      })
    }
    const context = Price.contextOf(request)
    const cost = request.cost ?? 0
    if (request.purpose !== "title") add(Waste.STUDIED, 1, context + request.output, cost)
    if (request.purpose === "compaction") carried = empty
    if (request.purpose !== "agent" || context === 0) continue
    if (!Misses.continues(carried.context, context)) carried = empty

    const first = next
    while (next < calls.length && calls[next]!.at <= request.at) next++
    const arrived = calls.slice(first, next)
    for (const { loop, failure } of arrived) {
      const share = [context / arrived.length, cost / arrived.length] as const
      if (loop !== undefined) add("loops", Number(!loops.has(loop)), ...share)
      if (loop !== undefined) loops.add(loop)
      if (failure !== undefined && failures.has(failure)) add("repeated_failures", 1, ...share)
      if (failure !== undefined) failures.add(failure)
    }

    const { fresh = 0, resent = 0 } = Paid.rates(request, own, cached) ?? {}
    const recent = [...carried.fresh, tokensOf(arrived.map(({ chars }) => chars))]
    const aged = recent.length > FRESH_REQUESTS ? recent.shift()! : 0
    // A host may drop old output by itself, and a request never holds more than its context.
    const stale = Math.min(carried.stale + aged, context)
    const trimmed = tokensOf(arrived.map(({ trimmedChars }) => trimmedChars))
    const opening = carried.context === 0
    add("stale_output", Number(aged > 0), stale, stale * resent)
    add(
      "unused_tools",
      opening ? unusedTools.length : 0,
      unused,
      unused * (opening && request.cache_read === 0 ? fresh : resent),
    )
    add(Waste.WOULD_SAVE, 0, carried.trimmed + trimmed, carried.trimmed * resent + trimmed * fresh)
    carried = { context, fresh: recent, stale, trimmed: Math.min(carried.trimmed + trimmed, context) }
  }
  return { tallies: [...tallies.values()], carried }
}
