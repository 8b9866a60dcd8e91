export * as CopilotUsage from "./usage"
import type { Tokens } from "@tenure/schema/tokens"
import { Loose } from "../loose"

/** `inputTokens` includes what was read from the cache and written to it. */
export function tokens(usage: Loose.Fields): Tokens {
  const [cache_read, cache_write] = [Loose.count(usage.cacheReadTokens), Loose.count(usage.cacheWriteTokens)]
  const input = Loose.count(Loose.count(usage.inputTokens) - cache_read - cache_write)
  return { input, cache_read, cache_write, output: Loose.count(usage.outputTokens) }
}

/** The totals of a `modelMetrics` object. */
export const byModel = (metrics: unknown): Record<string, Tokens> =>
  Object.fromEntries(
    Object.entries(Loose.fields(metrics)).map(([model, each]) => [
      model,
      tokens(Loose.fields(Loose.fields(each).usage)),
    ]),
  )

const KINDS = ["input", "cache_read", "cache_write", "output"] as const

/** What running totals gained, or nothing. Totals that fell were begun again from zero. */
export function gain(now: Tokens, before: Tokens | undefined): Tokens | undefined {
  const base = before && KINDS.every((kind) => now[kind] >= before[kind]) ? before : undefined
  const gained = KINDS.map((kind) => [kind, now[kind] - (base?.[kind] ?? 0)] as const)
  return gained.some(([, count]) => count > 0)
    ? (Object.fromEntries(gained) as Record<keyof Tokens, number>)
    : undefined
}
