import { describe, expect } from "bun:test"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Eraser } from "../src/retention/eraser"
import { Members } from "../src/session/members"
import { SideCalls } from "../src/side-call/side-calls"
import { Overview } from "../src/status/overview"
import { Dispatch } from "../src/work/dispatch"
import { coreTest, dead, DIRECTORY, event, MINUTE, pass, send, sessions, set, step } from "./harness"

const model = (host = "opencode", session = "s1") => SideCalls.Service.use((calls) => calls.model(host, session))
const ask = (fields = {}) =>
  SideCalls.Service.use((calls) =>
    calls.ask({ host: "opencode", session: "s1", prompt: "hello", wait: false, ...fields }),
  )
const listed = SideCalls.Service.use((calls) => calls.list({}))
const claim = (fields = {}) =>
  Dispatch.Service.use((dispatch) =>
    Effect.map(
      dispatch.claim({ host: "opencode", directory: DIRECTORY, kinds: ["side_call"], wait_ms: 0, ...fields }),
      ({ work }) => work,
    ),
  )
const finish = (id: string, outcome: object) =>
  Dispatch.Service.use((dispatch) => dispatch.finish({ kind: "side_call", id, ...outcome }))
const tokens = { input: 10, cache_read: 0, cache_write: 0, output: 5 }
const problems = Overview.Service.use((overview) => Effect.map(overview.status, (status) => status.problems.join("\n")))

describe("the model", () => {
  coreTest("the host's own setting beats paid_model, which beats the session's latest", function* () {
    expect(yield* model()).toEqual({ model: undefined, source: "host_default" })
    yield* send(event("prompt", { model: "mock/old" }), event("update", { model: "router/acme/big:free@2#high" }))
    expect(yield* model()).toEqual({ model: "router/acme/big:free@2#high", source: "session" })
    yield* set("paid_model", "mock/all")
    expect(yield* model()).toEqual({ model: "mock/all", source: "paid_model" })
    yield* set("opencode_paid_model", "mock/own")
    expect(yield* model()).toEqual({ model: "mock/own", source: "opencode_paid_model" })
  })

  coreTest("Claude Code keeps haiku whatever its session runs on", function* () {
    yield* send(event("prompt", { host: "claude", model: "claude-opus-4-1" }))
    expect(yield* model("claude")).toEqual({ model: "haiku", source: "host_default" })
  })

  coreTest("a project's setting beats the user's, and the host's environment both", function* () {
    yield* send(event("prompt"), event("prompt", { session: "s2", directory: "/projects/other" }))
    yield* set("paid_model", "mock/user")
    yield* set("paid_model", "mock/project", (yield* sessions).find(({ id }) => id === "s1").project)
    expect([(yield* model()).model, (yield* model("opencode", "s2")).model]).toEqual(["mock/project", "mock/user"])
    yield* send(event("prompt", { settings: { paid_model: "mock/env" } }))
    expect((yield* model()).model).toBe("mock/env")
  })

  coreTest("it is resolved again at the dispatch", function* () {
    yield* send(event("prompt", { model: "mock/old" }))
    yield* ask()
    yield* send(event("update", { model: "mock/new" }))
    expect(yield* claim()).toMatchObject([{ model: "mock/new" }])
  })
})

describe("one dispatch", () => {
  coreTest("a call is leased once, and booked apart from the agent's totals", function* () {
    yield* send(step(100, 0, { model: "mock/paid", cost: 1 }))
    const { id } = yield* ask({ id: "mine" })
    expect((yield* ask({ id: "mine" })).id).toBe(id)
    expect((yield* Effect.flip(ask({ id: "mine", prompt: "other" })))._tag).toBe("Core.Conflict")
    expect([(yield* claim()).length, (yield* claim()).length]).toEqual([1, 0])
    yield* finish(id, { text: "hi", tokens, cost: 0.01 })
    yield* finish(id, { text: "again", tokens, cost: 0.01 })
    expect(yield* listed).toMatchObject([{ state: "answered", text: "hi", cost: 0.01, estimated: false }])
    expect((yield* (yield* Overview.Service).status).today).toMatchObject({
      cost: 1,
      side_calls: 1,
      side_call_cost: 0.01,
    })
  })

  coreTest("a call whose lease ran out is not sent again", function* () {
    yield* send(event("prompt"))
    yield* ask()
    yield* claim()
    yield* pass(3 * MINUTE)
    expect(yield* claim()).toEqual([])
    expect(yield* listed).toMatchObject([{ failure: "lost" }])
  })

  coreTest("it goes to the session's own process while that lives, and never to another host or project", function* () {
    yield* send(event("prompt", { pid: 7 }))
    yield* ask()
    for (const other of [{ pid: 8 }, { host: "claude" }, { directory: "/projects/other" }])
      expect(yield* claim(other)).toEqual([])
    dead.add(7)
    expect((yield* claim({ pid: 8 })).length).toBe(1)
  })

  coreTest("its prompt is redacted", function* () {
    yield* send(event("prompt"))
    yield* ask({ prompt: "why does DB_PASSWORD=pw-test-4471 fail?" })
    expect(JSON.stringify(yield* claim())).not.toContain("pw-test-4471")
  })
})

describe("failures and caps", () => {
  coreTest("a 404 names the model, the setting and the answer, and no other model is tried", function* () {
    yield* set("paid_model", "acme/gone-1")
    yield* send(step(100, 0, { model: "mock/dear" }))
    const { id } = yield* ask()
    yield* claim()
    yield* finish(id, { error: "404 no such model" })
    expect(yield* problems).toMatch(/acme\/gone-1.*paid_model.*404 no such model/)
    expect(yield* claim()).toEqual([])
    yield* send(step(50))
    expect((yield* sessions)[0].tokens.input).toBe(150)
  })

  coreTest("a quota notice in place of an answer teaches nothing, and 50 sessions do not try 50 times", function* () {
    const learnt: unknown[] = []
    const propose = (yield* SideCalls.Service).define("test", {
      patienceMs: 600 * MINUTE,
      attempts: 3,
      check: (text) => (text.startsWith("{") ? undefined : "it is no JSON"),
      ended: ({ call }) => Effect.sync(() => learnt.push(call.text)),
    })
    for (let index = 0; index < 50; index++) {
      yield* send(event("prompt", { session: `s${index}` }))
      yield* propose(yield* (yield* Members.Service).get({ host: "opencode", session: `s${index}` }), {
        prompt: "learn",
        payload: null,
      })
    }
    let tries = 0
    for (let second = 0; second < 120; second += 10) {
      for (const { id } of yield* claim()) yield* Effect.as(finish(id, { text: "Quota used up until 18:00" }), tries++)
      yield* pass(10_000)
    }
    expect(tries).toBe(3)
    expect(learnt).toEqual([])
    expect((yield* listed).filter(({ state }) => state === "queued").length).toBe(50)
    expect(yield* problems).toContain("Quota used up until 18:00")
  })

  coreTest("the cap is reserved before sending, so calls in flight count", function* () {
    yield* send(event("prompt"))
    for (let index = 0; index < 12; index++) yield* ask()
    expect((yield* claim()).length).toBe(10)
    expect((yield* listed).at(-1).error).toContain("side_call_session_calls")
  })

  coreTest("the day's dollars span sessions, and are new the next day", function* () {
    yield* send(event("prompt"), event("prompt", { session: "s2" }))
    const { id } = yield* ask()
    yield* claim()
    yield* finish(id, { text: "hi", tokens, cost: 2 })
    expect((yield* ask({ session: "s2" })).error).toContain("side_call_day_usd")
    yield* pass(24 * 60 * MINUTE)
    expect((yield* ask({ session: "s2" })).state).toBe("queued")
  })

  coreTest("nothing is sent in shadow, or on a host that cannot take the tools away", function* () {
    yield* send(event("prompt"), event("prompt", { host: "toolful" }))
    expect((yield* ask({ host: "toolful" })).error).toContain("toolful_side_calls is off")
    yield* set("shadow", "true")
    expect((yield* ask()).error).toContain("shadow is on")
  })
})

describe("forgetting", () => {
  for (const [cap, value] of [
    ["side_call_day_calls", "2"],
    ["side_call_day_usd", "0.1"],
  ] as const) {
    coreTest(`does not give back what ${cap} has counted`, function* () {
      const eraser = yield* Eraser.Service
      yield* set(cap, value)
      yield* send(event("prompt"), event("prompt", { session: "s2", directory: "/projects/other" }))
      yield* ask({ id: "private-1", prompt: "private" })
      yield* ask({ id: "private-2" })
      expect(yield* claim()).toHaveLength(2)
      // The second is still under way.
      yield* finish("private-1", { text: "private", tokens, cost: 0.08 })
      yield* eraser.forget({ project: DIRECTORY })
      expect(yield* listed).toEqual([])
      expect(JSON.stringify(yield* (yield* SqlClient)`SELECT * FROM side_call`)).not.toMatch(/private|s1|shop/)

      yield* pass(10 * MINUTE)
      expect((yield* ask({ session: "s2" })).error).toContain(cap)
      yield* pass(24 * 60 * MINUTE)
      expect((yield* ask({ session: "s2" })).state).toBe("queued")
      yield* eraser.forget({ session: "s2" })
      expect(yield* (yield* SqlClient)`SELECT * FROM side_call`).toHaveLength(0)
    })
  }
})
