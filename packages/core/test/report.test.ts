import { describe, expect, test } from "bun:test"
import type { Report } from "@tenure/schema/report"
import { Effect } from "effect"
import { Calendar } from "../src/report/calendar"
import { Reports } from "../src/report/reports"
import { coreTest, event, MINUTE, send, sessions, set, START, step } from "./harness"

const SONNET = "claude-sonnet-4-5"
const report = (query: Report.Query = {}) => Reports.Service.use((reports) => reports.get({ zone: "UTC", ...query }))
const timeline = Reports.Service.use((reports) => reports.timeline({ host: "opencode", session: "s1" }))
const inputs = ({ rows }: Report.Info) => rows.map(({ key, tokens }) => [key, tokens.input])
const waste = (info: Report.Info, kind: string) => info.waste.find((one) => one.kind === kind)!
const at = (time: string) => ({ at: Date.parse(time) })
const cached = (minute: number, tokens: object, fields: object = {}) =>
  event("step.end", {
    at: START - (200 - minute) * MINUTE,
    model: SONNET,
    tokens: { input: 0, cache_read: 0, cache_write: 0, output: 0, ...tokens },
    ...fields,
  })

describe("spend", () => {
  coreTest("is summed by each key, with children under their parent", function* () {
    yield* send(
      step(1_000_000, 0, { ...at("2026-11-30T10:00Z"), model: "anthropic/claude-haiku-4-5" }),
      step(100, 0, { ...at("2026-12-01T10:00Z"), session: "child", parent: "s1", model: "m", cost: 2 }),
      step(10, 0, {
        ...at("2026-12-02T10:00Z"),
        host: "claude",
        session: "c",
        directory: "/other",
        model: "m",
        cost: 4,
      }),
      step(7, 0, { ...at("2026-12-01T10:00Z"), purpose: "title", model: "m", cost: 0.5 }),
    )
    const days = yield* report()
    expect(inputs(days)).toEqual([
      ["2026-11-30", 1e6],
      ["2026-12-01", 100],
      ["2026-12-02", 10],
    ])
    expect(days).toMatchObject({ total: { cost: 7, requests: 3 }, title_cost: 0.5, more: false })
    expect(inputs(yield* report({ by: "month" }))).toEqual([
      ["2026-11", 1e6],
      ["2026-12", 110],
    ])
    expect(inputs(yield* report({ by: "host" }))).toEqual([
      ["claude", 10],
      ["opencode", 1_000_100],
    ])
    expect(inputs(yield* report({ by: "project" }))).toEqual([
      ["/other", 10],
      ["/projects/shop", 1_000_100],
    ])
    expect(inputs(yield* report({ by: "model" }))).toEqual([
      ["m", 110],
      ["anthropic/claude-haiku-4-5", 1e6],
    ])
    expect(inputs(yield* report({ by: "session" }))).toEqual([
      ["c", 10],
      ["s1", 1_000_100],
    ])
    const oneDay = { since: "2026-12-01", until: "2026-12-01" }
    expect(inputs(yield* report({ by: "session", ...oneDay }))).toEqual([["s1", 100]])
    expect(inputs(yield* report({ host: "claude" }))).toEqual([["2026-12-02", 10]])
    expect(inputs(yield* report({ by: "session", project: "/other" }))).toEqual([["c", 10]])
    expect(yield* report({ limit: 1 })).toMatchObject({ rows: [{ key: "2026-12-02" }], more: true, total: { cost: 7 } })
  })

  coreTest("lists every session, however many ended in one millisecond", function* () {
    yield* send(...Array.from({ length: 600 }, (_, index) => step(1, 0, { session: `s${index}`, cost: index + 1 })))
    expect(new Set(inputs(yield* report({ by: "session" })).map(([key]) => key)).size).toBe(600)
    expect(inputs(yield* report({ by: "session", sort: "cost", limit: 1 }))).toEqual([["s599", 1]])
  })

  coreTest("sorts sessions by what they cost within the period, children included", function* () {
    const spent = (session: string, day: string, cost: number, more: object = {}) =>
      step(1, 0, { ...at(`2026-12-${day}T10:00Z`), session, cost, ...more })
    const dearBefore = Array.from({ length: 300 }, (_, index) => `long${index}`)
    yield* send(
      ...dearBefore.flatMap((session) => [spent(session, "01", 100), spent(session, "02", 1)]),
      spent("alone", "02", 3),
      spent("parent", "01", 1),
      spent("child", "02", 4, { parent: "parent" }),
    )
    const found = yield* report({ by: "session", sort: "cost", since: "2026-12-02", limit: 2 })
    expect(found).toMatchObject({
      rows: [
        { key: "parent", cost: 4 },
        { key: "alone", cost: 3 },
      ],
      more: true,
    })
  })

  coreTest("follows the time zone, and keeps each zone up to date", function* () {
    yield* send(step(1, 0, at("2026-12-01T18:14:59Z")), step(2, 0, at("2026-12-01T18:15:00Z")))
    expect(inputs(yield* report())).toEqual([["2026-12-01", 3]])
    expect(inputs(yield* report({ zone: "Asia/Kathmandu" }))).toEqual([
      ["2026-12-01", 1],
      ["2026-12-02", 2],
    ])
    yield* send(step(4, 0, at("2026-12-01T20:00:00Z")))
    expect(inputs(yield* report())).toEqual([["2026-12-01", 7]])
    expect(inputs(yield* report({ zone: "Asia/Kathmandu" }))).toEqual([
      ["2026-12-01", 1],
      ["2026-12-02", 6],
    ])
  })

  coreTest("moves a request whose latest figures come after midnight", function* () {
    yield* send(step(5, 1, { ...at("2026-12-01T23:59:59Z"), request: "r" }))
    expect(inputs(yield* report())).toEqual([["2026-12-01", 5]])
    yield* send(step(5, 9, { ...at("2026-12-02T00:00:01Z"), request: "r" }))
    expect(inputs(yield* report())).toEqual([["2026-12-02", 5]])
  })

  coreTest("is unknown without a price, until the user gives one", function* () {
    yield* send(step(1_000_000, 0, { model: "acme/x1#high" }), step(1_000_000, 0, { model: "acme/x2", cost: 5 }))
    const unknown = yield* report()
    expect(unknown.total.cost).toBeUndefined()
    expect(unknown).toMatchObject({ total: { known_cost: 5, unpriced_requests: 1 }, unpriced_models: ["acme/x1#high"] })
    yield* set("prices", '{"x1": {"input": 2, "output": 4}, "acme/x2": {"input": 1, "output": 1}}')
    expect((yield* report()).total.cost).toBe(3)
    expect((yield* sessions)[0]!.cost).toBe(3)
    yield* set("prices")
    expect((yield* report()).total).toMatchObject({ known_cost: 5, unpriced_requests: 1 })
  })

  coreTest("names what is wrong with a query", function* () {
    const refusal = (query: Report.Query) => Effect.map(Effect.flip(report(query)), ({ message }) => message)
    expect(yield* refusal({ zone: "Mars/Olympus" })).toContain('no time zone "Mars/Olympus"')
    expect(yield* refusal({ since: "2026-02-30" })).toBe("There is no day 2026-02-30.")
    expect(yield* refusal({ since: "2026-03-02", until: "2026-03-01" })).toContain("is after the last")
  })
})

describe("cache misses", () => {
  coreTest("are told apart by cause, and cost what a read would have saved", function* () {
    yield* send(
      cached(0, { cache_write: 50_000 }),
      cached(1, { cache_read: 50_000, cache_write: 1000 }),
      cached(20, { cache_write: 52_000 }),
      cached(21, { cache_read: 12_000, cache_write: 41_000 }),
      cached(22, { cache_write: 54_000 }, { model: "claude-haiku-4-5" }),
    )
    const { steps } = yield* timeline
    expect(steps.map(({ context, miss }) => [context, miss?.cause, miss?.tokens])).toEqual([
      [50_000, undefined, undefined],
      [51_000, undefined, undefined],
      [52_000, "expired", 51_000],
      [53_000, "changed", 40_000],
      [54_000, "model", 53_000],
    ])
    const info = yield* report()
    expect(waste(info, "expired_cache").cost).toBeCloseTo((51_000 * (3.75 - 0.3)) / 1e6, 8)
    expect(waste(info, "broken_cache")).toMatchObject({ count: 2, tokens: 93_000 })
    expect(info.waste.every(({ remedy }) => remedy !== "")).toBe(true)
  })

  coreTest("are not seen in a compaction, a child's first request, or a model with no cache", function* () {
    yield* send(
      cached(0, { cache_write: 90_000 }),
      cached(1, { cache_write: 80_000 }, { session: "child", parent: "s1" }),
      cached(30, { cache_write: 20_000 }),
      cached(0, { input: 50_000 }, { session: "plain" }),
      cached(30, { input: 51_000 }, { session: "plain" }),
    )
    expect((yield* report()).waste.filter(({ count }) => count > 0)).toEqual([])
  })

  coreTest("give a one-hour cache its hour", function* () {
    yield* send(cached(0, { cache_write: 50_000, cache_write_1h: 50_000 }), cached(30, { cache_write: 51_000 }))
    expect((yield* timeline).steps[1]!.miss?.cause).toBe("changed")
  })
})

test.each([
  ["America/New_York", "2026-03-08", 23],
  ["America/New_York", "2026-11-01", 25],
  ["America/Santiago", "2026-09-06", 23],
  ["America/Santiago", "2026-09-05", 24],
  ["America/Havana", "2026-11-01", 25],
  ["Australia/Lord_Howe", "2026-10-04", 23.5],
])("in %s, %s has %d hours", (zone, name, hours) => {
  const { from, until } = Calendar.dayNamed(name, zone)!
  expect((until - from) / 3_600_000).toBe(hours)
  expect([Calendar.dayAt(from, zone).name, Calendar.dayAt(until - 1, zone).name]).toEqual([name, name])
})
