export * as ClaudeUsage from "./usage"
import type { Tokens } from "@tenure/schema/tokens"
import { Loose } from "../loose"

export function tokens(usage: Loose.Fields): Tokens {
  const cache_write = Loose.count(usage.cache_creation_input_tokens)
  const cache_write_1h = Math.min(
    cache_write,
    Loose.count(Loose.fields(usage.cache_creation).ephemeral_1h_input_tokens),
  )
  return {
    input: Loose.count(usage.input_tokens),
    cache_read: Loose.count(usage.cache_read_input_tokens),
    cache_write,
    ...(cache_write_1h > 0 && { cache_write_1h }),
    output: Loose.count(usage.output_tokens),
  }
}
