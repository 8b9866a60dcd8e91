import { describe, expect } from "bun:test"
import { Effect, Stream } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Handovers } from "../src/handover/handovers"
import { Timer } from "../src/handover/timer"
import { Entries } from "../src/journal/entries"
import { Sessions } from "../src/session/sessions"
import { Overview } from "../src/status/overview"
import { coreTest, dead, event, handovers, MINUTE, pass, send, sessions, set, START, step } from "./harness"

const reasons = Effect.map(handovers(), (list) => list.map(({ end_reason }) => end_reason))
const build = (fields = {}) => event("tool.start", { call: "c1", tool: "bash", input: { command: "make" }, ...fields })

describe("the quiet window", () => {
  coreTest("two turns and a host that vanishes are handed over by the timer, once", function* () {
    yield* send(event("prompt"), step(100, 10), event("prompt"), step(200, 20))
    yield* pass(10 * MINUTE - 1)
    expect(yield* reasons).toEqual([])
    yield* pass(1)
    yield* pass(60 * MINUTE)
    expect(yield* handovers()).toMatchObject([
      { session: "s1", end_reason: "idle", events: 4, at: START + 10 * MINUTE },
    ])
    expect(yield* sessions).toMatchObject([{ state: "handed_over", turns: 2, tokens: { input: 300, output: 30 } }])
  })

  coreTest("a prompt or a tool call starts the window again, a model switch does not", function* () {
    yield* send(event("prompt"))
    yield* pass(9 * MINUTE)
    yield* send(event("prompt"))
    yield* pass(9 * MINUTE)
    yield* send(build(), event("tool.end", { call: "c1", output: "" }))
    yield* pass(9 * MINUTE)
    yield* send(event("update", { model: "a/b" }))
    expect(yield* reasons).toEqual([])
    yield* pass(MINUTE)
    expect(yield* reasons).toEqual(["idle"])
  })

  coreTest("a window of 1 acts as 10 seconds", function* () {
    yield* send(event("prompt", { quiet_ms: 1 }))
    yield* pass(9999)
    expect(yield* reasons).toEqual([])
    yield* pass(1)
    expect(yield* reasons).toEqual(["idle"])
  })

  coreTest("a window that is no number stays at 600 s, and is reported", function* () {
    yield* send(event("prompt", { settings: { opencode_quiet_ms: "soon" } }))
    const { live, problems } = yield* (yield* Overview.Service).status
    expect(live[0].handover_at).toBe(START + 10 * MINUTE)
    expect(problems.join()).toContain('TE_OPENCODE_QUIET_MS is "soon"')
  })

  coreTest("the setting reaches sessions that already wait", function* () {
    yield* send(event("prompt"))
    yield* pass(MINUTE)
    yield* set("opencode_quiet_ms", "20000")
    yield* pass(0)
    expect(yield* reasons).toEqual(["idle"])
  })

  coreTest("quiet_handover turns the timer off", function* () {
    yield* set("quiet_handover", "off")
    yield* send(event("prompt"))
    yield* pass(600 * MINUTE)
    expect(yield* reasons).toEqual([])
  })

  coreTest("a time in the future does not hold the window open", function* () {
    yield* send(event("prompt", { at: START + 1000 * MINUTE }))
    yield* pass(10 * MINUTE)
    expect(yield* reasons).toEqual(["idle"])
  })
})

describe("work in flight", () => {
  coreTest("a 20-minute build is not silence", function* () {
    yield* send(event("prompt"), build())
    yield* pass(20 * MINUTE)
    expect((yield* (yield* Sessions.Service).live(10))[0].busy).toBe(true)
    yield* send(event("tool.end", { call: "c1", output: "done" }))
    yield* pass(10 * MINUTE)
    expect(yield* handovers()).toMatchObject([{ end_reason: "idle", events: 3 }])
  })

  coreTest("it holds the window for two hours at most", function* () {
    yield* send(event("step.start"))
    yield* pass(119 * MINUTE)
    expect(yield* reasons).toEqual([])
    yield* pass(MINUTE)
    expect(yield* reasons).toEqual(["idle"])
  })

  coreTest("waiting for the user's permission is silence", function* () {
    yield* send(event("step.start"), build(), event("wait.start"))
    yield* pass(10 * MINUTE)
    expect(yield* reasons).toEqual(["idle"])
  })

  coreTest("a dead host holds nothing open", function* () {
    yield* send(build({ pid: 77 }))
    yield* pass(11 * MINUTE)
    expect(yield* reasons).toEqual([])
    dead.add(77)
    yield* pass(5000)
    expect(yield* reasons).toEqual(["recovered"])
  })
})

describe("families and stretches", () => {
  coreTest("a child counts in its parent, and its end hands nothing over", function* () {
    const child = { session: "s2", parent: "s1" }
    yield* send(
      step(1000, 0, { model: "a/big" }),
      step(300, 0, { ...child, model: "a/small" }),
      event("end", { ...child, reason: "run" }),
    )
    expect(yield* reasons).toEqual([])
    yield* pass(10 * MINUTE)
    expect(yield* handovers()).toMatchObject([{ session: "s1", events: 3, model: "a/big" }])
    expect(yield* sessions).toMatchObject([{ id: "s1", tokens: { input: 1300 } }])
  })

  coreTest("a busy child holds its parent's window", function* () {
    yield* send(event("prompt"), build({ session: "s2", parent: "s1" }))
    yield* pass(30 * MINUTE)
    expect(yield* reasons).toEqual([])
  })

  coreTest("a resumed session is handed over again, and its totals add up", function* () {
    yield* send(step(5000), event("end", { reason: "exit" }), step(2000))
    yield* pass(10 * MINUTE)
    expect(yield* handovers()).toMatchObject([
      { end_reason: "exit", events: 2 },
      { end_reason: "idle", events: 1 },
    ])
    expect((yield* sessions)[0].tokens.input).toBe(7000)
  })

  coreTest("an exit that asks for a live session adds nothing to one that was handed over", function* () {
    const exit = (fields = {}) => event("end", { reason: "exit", if_live: true, ...fields })
    yield* send(event("prompt"))
    yield* pass(11 * MINUTE)
    yield* send(exit(), exit({ session: "never-used" }))
    expect(yield* sessions).toMatchObject([{ id: "s1", end_reason: "idle", active_at: START }])
    yield* send(step(5, 0, { session: "s2", parent: "s1" }), exit(), exit())
    expect(yield* handovers()).toMatchObject([
      { end_reason: "idle", events: 1 },
      { end_reason: "exit", events: 2 },
    ])
  })

  coreTest("a late event opens a stretch of its own, and learners get each event once", function* () {
    const sql = yield* SqlClient
    const learnt: string[] = []
    ;(yield* Handovers.Service).learn("test", ({ id }) =>
      Stream.runForEach(Entries.ofHandover(sql, id), (entry) => Effect.sync(() => learnt.push(entry.event.id))),
    )
    yield* send(event("prompt", { id: "first" }))
    yield* pass(10 * MINUTE)
    yield* send(step(1, 1, { id: "late", at: START }))
    yield* pass(1000)
    expect(learnt).toEqual(["first", "late"])
  })

  coreTest("asking twice for a hand-over makes one", function* () {
    const timer = yield* Timer.Service
    yield* send(event("prompt"))
    const first = yield* timer.now({ host: "opencode", session: "s1" })
    expect(yield* timer.now({ host: "opencode", session: "s1" })).toEqual(first)
    expect(yield* reasons).toEqual(["manual"])
    expect((yield* Effect.flip(timer.now({ host: "opencode", session: "nobody" })))._tag).toBe("Core.NotFound")
  })
})
