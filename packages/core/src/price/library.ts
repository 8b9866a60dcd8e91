export * as Library from "./library"
import { calcPrice, type ModelPrice, type PriceCalculation } from "@pydantic/genai-prices"
import type { Price } from "./price"

/** The library's prices change on a date or on the half hour. */
const SLOT_MS = 30 * 60_000
const MAX_REMEMBERED = 10_000
/** These run a maker's model on the user's own machine, so the maker's price says nothing. */
const LOCAL = /^(?:ollama|lmstudio|llama\.?cpp|vllm|local)\/|[:-]free$/i
/** A one-hour cache write, as a multiple of the input price, where a seller lists only the five-minute one. */
export const HOUR_WRITE_FACTOR = 2

const remembered = new Map<string, PriceCalculation | null>()

/** The seller's price where the library knows the seller, else the list price of the model's maker. */
function search(model: string, at: number): PriceCalculation | null {
  if (LOCAL.test(model)) return null
  const timestamp = new Date(at)
  const [seller, ...rest] = model.split("/")
  const sold = rest.length > 0 ? calcPrice({}, rest.join("/"), { providerId: seller, timestamp }) : null
  const name = rest.at(-1) ?? model
  return sold ?? calcPrice({}, name, { timestamp, providerId: /\banthropic\./.test(name) ? "aws" : undefined })
}

function recall(key: string, model: string, at: number): PriceCalculation | null {
  if (remembered.size > MAX_REMEMBERED) remembered.clear()
  if (!remembered.has(key)) remembered.set(key, search(model, at))
  return remembered.get(key)!
}

/** A search takes far longer than the arithmetic, and an import prices millions of requests. */
function listed(model: string, at: number): ModelPrice | undefined {
  const found = recall(model, model, at)
  const changes = Array.isArray(found?.model.prices)
  return (changes ? recall(`${model}\n${Math.floor(at / SLOT_MS)}`, model, at) : found)?.model_price
}

function perToken(price: ModelPrice[string], contextTokens: number): number | undefined {
  if (price === undefined) return undefined
  if (typeof price === "number") return price / 1e6
  return (price.tiers.findLast(({ start }) => contextTokens > start)?.price ?? price.base) / 1e6
}

export function rates(model: string, at: number, contextTokens: number): Price.Rates | undefined {
  const prices = listed(model, at)
  const input = perToken(prices?.input_mtok, contextTokens)
  if (!prices || !input) return undefined
  const write = perToken(prices.cache_write_mtok, contextTokens)
  return {
    input,
    cache_read: perToken(prices.cache_read_mtok, contextTokens) ?? input,
    cache_write: write ?? input,
    cache_write_1h: perToken(prices.cache_write_1h_mtok, contextTokens) ?? (write ? input * HOUR_WRITE_FACTOR : input),
    output: perToken(prices.output_mtok, contextTokens) ?? 0,
    source: "library",
  }
}
