export * as CodexUsage from "./usage"
import type { Tokens } from "@tenure/schema/tokens"
import { Loose } from "../loose"

/** Codex counts cached tokens within the input, and reasoning within the output. */
export function tokens(usage: Loose.Fields): Tokens {
  const cache_read = Loose.count(usage.cached_input_tokens)
  const cache_write = Loose.count(usage.cache_write_input_tokens)
  const input = Math.max(0, Loose.count(usage.input_tokens) - cache_read - cache_write)
  return { input, cache_read, cache_write, output: Loose.count(usage.output_tokens) }
}

export const sum = ({ input, cache_read, cache_write, output }: Tokens): number =>
  input + cache_read + cache_write + output

export const add = (left: Tokens, right: Tokens): Tokens => ({
  input: left.input + right.input,
  cache_read: left.cache_read + right.cache_read,
  cache_write: left.cache_write + right.cache_write,
  output: left.output + right.output,
})

/** What a running total grew by. Nothing when it fell, as it does when Codex starts it anew. */
export function growth(before: Tokens, after: Tokens): Tokens | undefined {
  const grown = {
    input: after.input - before.input,
    cache_read: after.cache_read - before.cache_read,
    cache_write: after.cache_write - before.cache_write,
    output: after.output - before.output,
  }
  return Object.values(grown).some((count) => count < 0) ? undefined : grown
}
