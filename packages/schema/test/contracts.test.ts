import { expect, test } from "bun:test"
import { Schema } from "effect"
import { Event } from "../src/event"
import { ModelChoice } from "../src/session-model"

const origin = { id: "e1", host: "aider", session: "s1", directory: "C:\\work\\shop" }
const decode = Schema.decodeUnknownSync(Event.Info)

test("an optional key with no value is left out on the wire, never null", () => {
  const encoded = Schema.encodeSync(Schema.toCodecJson(ModelChoice))({ model: undefined, source: "host_default" })
  expect(JSON.stringify(encoded)).toBe('{"source":"host_default"}')
})

test("cache counts default to zero, and keys that a newer shim adds are ignored", () => {
  expect(decode({ ...origin, type: "step.end", tokens: { input: 1, output: 2 }, future: true })).toEqual({
    ...origin,
    type: "step.end",
    tokens: { input: 1, cache_read: 0, cache_write: 0, output: 2 },
  })
})

test("a host's name cannot hold the colon that joins it to a session's ID", () => {
  expect(() => decode({ ...origin, type: "step.start", host: "a:b" })).toThrow("a host name")
})
