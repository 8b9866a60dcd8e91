export * as Cap from "./cap"
import type { Tokens } from "@tenure/schema/tokens"
import { Tally } from "../context/saving/tally"
import { General } from "../setting/general"
import type { Values } from "../setting/values"
import { Price } from "../price/price"
import { SideCallSettings } from "./settings"

/** What an answer is taken to weigh until it is there, reasoning included. */
const RESERVED_OUTPUT_TOKENS = 1000
/** An unknown price is not a free one: against the cap it counts at these USD per token. */
const UNKNOWN_RATES = { input: 3e-6, output: 15e-6 }

export interface Spent {
  readonly calls: number
  readonly usd: number
}

export interface Charge {
  /** Absent when the price is unknown. */
  readonly cost?: number
  /** What counts against the cap. */
  readonly charged: number
}

export const estimate = (prompt: string, answer?: string): Tokens => ({
  input: Math.ceil(prompt.length / Tally.CHARS_PER_TOKEN),
  cache_read: 0,
  cache_write: 0,
  output: answer === undefined ? RESERVED_OUTPUT_TOKENS : Math.ceil(answer.length / Tally.CHARS_PER_TOKEN),
})

export function charge(
  call: { model?: string; tokens: Tokens; reported?: number; at: number },
  values: Values.Interface,
): Charge {
  const cost = Price.of({ ...call, own: values.get(General.prices) })?.cost
  const { input, cache_read, cache_write, output } = call.tokens
  return {
    cost,
    charged: cost ?? (input + cache_read + cache_write) * UNKNOWN_RATES.input + output * UNKNOWN_RATES.output,
  }
}

/** Why one more call, of this cost, does not fit in the session's or the day's cap. */
export function exceeded(
  period: "session" | "day",
  spent: Spent,
  usd: number,
  values: Values.Interface,
): string | undefined {
  const [callsKey, usdKey] =
    period === "session"
      ? [SideCallSettings.sessionCalls, SideCallSettings.sessionUsd]
      : [SideCallSettings.dayCalls, SideCallSettings.dayUsd]
  if (spent.calls + 1 > values.get(callsKey))
    return `the ${period}'s cap of ${values.get(callsKey)} calls is reached (${callsKey.name})`
  if (spent.usd + usd <= values.get(usdKey)) return undefined
  return `$${spent.usd.toFixed(4)} is spent and it needs about $${usd.toFixed(4)}, over the ${period}'s cap of $${values.get(usdKey)} (${usdKey.name})`
}
