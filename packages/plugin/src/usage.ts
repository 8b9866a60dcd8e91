export * as Usage from "./usage"
import type { Tokens } from "@tenure/schema/tokens"

/** What both lines of opencode report of a request. `input` is uncached, and `output` leaves reasoning out. */
export interface Reported {
  readonly cost?: number
  readonly tokens?: {
    readonly input?: number
    readonly output?: number
    readonly reasoning?: number
    readonly cache?: { readonly read?: number; readonly write?: number }
  }
}

export interface Info {
  readonly tokens: Tokens
  readonly cost: number | undefined
}

const count = (value: number | undefined): number => (value && value > 0 ? Math.round(value) : 0)

export const read = ({ tokens, cost }: Reported): Info => ({
  tokens: {
    input: count(tokens?.input),
    cache_read: count(tokens?.cache?.read),
    cache_write: count(tokens?.cache?.write),
    output: count(tokens?.output) + count(tokens?.reasoning),
  },
  cost: cost && cost > 0 ? cost : undefined,
})
