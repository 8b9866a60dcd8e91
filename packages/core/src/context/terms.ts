export * as Terms from "./terms"
import { Price } from "../price/price"
import type { Member } from "../session/member"
import { General } from "../setting/general"
import type { Values } from "../setting/values"
import { Batch } from "./mask/batch"
import { ContextSettings } from "./settings"

const MINUTE_MS = 60_000

/** USD per token: the model's own prices, else the usual shape of prices, scaled to what the host has reported. */
export function rates(
  member: Member.Info,
  values: Values.Interface,
  at: number,
  contextTokens: number,
): Batch.Weights | undefined {
  const listed = Price.rates({
    model: member.model ?? undefined,
    at,
    own: values.get(General.prices),
    context: contextTokens,
  })
  if (listed) {
    const write = member.cache_write_1h > 0 ? listed.cache_write_1h : listed.cache_write
    // Where writing the cache has no price of its own, it is plain input.
    return { read: listed.cache_read, write: write || listed.input, output: listed.output }
  }
  const { read, write, output } = Batch.USUAL_WEIGHTS
  const weight = member.input + member.cache_read * read + member.cache_write * write + member.output * output
  if (member.cost === 0 || member.unpriced > 0 || weight === 0) return undefined
  const unit = member.cost / weight
  return { read: read * unit, write: (member.cache_write > 0 ? write : 1) * unit, output: output * unit }
}

/** Whether the cache has surely expired after this pause. An unknown lifetime counts as endless. */
export function isCold(member: Member.Info, values: Values.Interface, idleMs: number | undefined): boolean {
  return (idleMs ?? 0) > (values.get(ContextSettings.cacheLifetimeMs) ?? lifetimeMs(member))
}

/** The longest that a maker says it keeps a cache. */
function lifetimeMs({ model, cache_write_1h }: Member.Info): number {
  if (/claude|anthropic/i.test(model ?? "")) return (cache_write_1h > 0 ? 60 : 5) * MINUTE_MS
  return /\bgpt-(?!oss)/i.test(model ?? "") ? 24 * 60 * MINUTE_MS : Infinity
}
