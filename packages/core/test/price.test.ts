import { expect, test } from "bun:test"
import { Price } from "../src/price/price"

const NOW = Date.parse("2027-01-04T12:00:00Z")
const none = { input: 0, cache_read: 0, cache_write: 0, output: 0 }
const cost = (model: string | undefined, tokens: object, more: object = {}) =>
  Price.of({ model, tokens: { ...none, ...tokens }, at: NOW, ...more })?.cost

test("a one-hour cache write costs twice the input price, and a five-minute one 1.25 times", () => {
  const tokens = { cache_write: 10_000, cache_write_1h: 8000 }
  expect(cost("claude-sonnet-4-5", tokens)).toBeCloseTo(0.0555, 10)
  expect(cost("openrouter/anthropic/claude-sonnet-4.5", tokens)).toBeCloseTo(0.0555, 10)
  expect(cost("mine", tokens, { own: { mine: { input: 3, output: 15 } } })).toBeCloseTo(0.0555, 10)
})

test("the long-context tier goes by all input, and applies to the whole request", () => {
  expect(cost("claude-sonnet-4-5", { cache_read: 200_000, output: 1000 })).toBeCloseTo(0.06 + 0.015, 10)
  expect(cost("claude-sonnet-4-5", { input: 1000, cache_read: 200_000, output: 1000 })).toBeCloseTo(
    0.006 + 0.12 + 0.0225,
    10,
  )
})

test("a call has the price of its time", () => {
  expect(cost("o3", { input: 1e6 }, { at: Date.parse("2025-06-09T23:59:59Z") })).toBeCloseTo(10, 10)
  expect(cost("o3", { input: 1e6 }, { at: Date.parse("2025-06-10T00:00:00Z") })).toBeCloseTo(2, 10)
})

test("the user's price beats the host's figure, which beats the library's unless it is zero", () => {
  const call = { model: "anthropic/Claude-Haiku-4-5#high", tokens: { ...none, input: 1e6 }, at: NOW }
  const own = { "claude-haiku-4-5": { input: 0, output: 0 } }
  expect(Price.of({ ...call, reported: 7, own })).toEqual({ cost: 0, source: "own" })
  expect(Price.of({ ...call, reported: 7 })).toEqual({ cost: 7, source: "reported" })
  expect(Price.of({ ...call, reported: 0 })).toEqual({ cost: 1, source: "library" })
})

test.each([
  ["my-gateway/claude-haiku-4-5", 1],
  ["claude-haiku-4-5-20251001", 1],
  ["amazon-bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1],
  ["us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1],
])("%s is priced", (model, usd) => expect(cost(model, { input: 1e6 })).toBeCloseTo(usd, 10))

test.each([undefined, "mock/paid", "ollama/deepseek-chat", "opencode/deepseek-chat-free", "constructor", "/", "#"])(
  "%s has an unknown price, never a zero one",
  (model) => expect(cost(model, { input: 1e6 }, { own: { other: { input: 1, output: 1 } } })).toBeUndefined(),
)
