import { describe, expect, test } from "bun:test"
import { Effect } from "effect"
import { array, constantFrom, integer, nat, oneof, record, sample, tuple } from "fast-check"
import { Batch } from "../src/context/mask/batch"
import { Replacer } from "../src/context/replacer"
import { Accounts } from "../src/context/saving/accounts"
import { Holdout } from "../src/context/saving/holdout"
import { Tools } from "../src/context/tools/tools"
import { Reports } from "../src/report/reports"
import { type Call, file, isMasked, log, page, refIn, shim } from "./context-shim"
import { coreTest, DIRECTORY, event, MINUTE, pass, send, set, step } from "./harness"

const range = (count: number) => Array.from({ length: count }, (_, at) => at)
const unnumbered = (text: string) => text.replaceAll(/^\d+: /gm, "")
const total = (query = {}) => Accounts.Service.use((accounts) => accounts.total(query))
const startsWith = (now: string[], before: string[]) => before.every((text, at) => now[at] === text)

describe("masking", () => {
  test("one old output near the start of a warm cache costs more to mask than it saves", () => {
    const tokens = { weights: Batch.USUAL_WEIGHTS, cold: false, remaining: 50, chars: 100_000, cachedChars: 100_000 }
    const output = { offset: 2000, savedChars: 2000, wholeChars: 2000, recallChance: 0 }
    expect(Batch.rewrite(output.offset, tokens)).toBeCloseTo(112_700)
    expect(Batch.choose([output], tokens)).toEqual([])
    expect(Batch.choose([output], { ...tokens, cold: true })).toEqual([output])
  })

  /** 200,000 tokens, of which 60,000 can be masked, and which no batch has touched. */
  const longSession = Effect.fnUntraced(function* (model?: string) {
    const host = yield* shim("s1", { model })
    for (const at of range(30)) host.add(at % 2 ? page(at, 8000) : file(at))
    for (const at of range(10)) host.add({ ...page(100 + at, 54_000), tool: "skill" })
    expect((yield* host.request).filter(isMasked)).toEqual([])
    return host
  })

  coreTest("an expired cache brings one batch, on the first request and not on the next few", function* () {
    const host = yield* longSession()
    host.state.idleMs = 4 * MINUTE
    expect((yield* host.request).filter(isMasked)).toEqual([])
    host.state.idleMs = 6 * MINUTE
    let before = yield* host.request
    expect(before.filter(isMasked)).toHaveLength(30)
    host.state.idleMs = 0
    for (const at of range(3)) {
      const now = yield* host.step(page(200 + at, 20_000))
      expect(startsWith(now, before)).toBe(true)
      before = now
    }
    expect((yield* total()).parts[2]).toMatchObject({ rewrite_cost: 0 })
  })

  coreTest("a cache of unknown lifetime counts as warm, until the user gives one", function* () {
    const host = yield* longSession("acme/own-1")
    host.state.idleMs = 600 * MINUTE
    expect((yield* host.request).filter(isMasked)).toEqual([])
    yield* set("cache_lifetime_ms", String(30 * MINUTE))
    expect((yield* host.request).filter(isMasked)).toHaveLength(30)
  })

  coreTest(
    "over 30 requests with one batch, each starts with the one before, and placeholders never change",
    function* () {
      const host = yield* shim()
      const requests = [yield* host.request]
      for (const at of range(29)) requests.push(yield* host.step(page(at, at === 8 ? 20_000 : 100)))
      const breaks = range(30).filter((at) => at > 0 && !startsWith(requests[at]!, requests[at - 1]!))
      expect(breaks).toHaveLength(1)
      expect(requests[breaks[0]!]!.slice(-3).filter(isMasked)).toEqual([])
      const masked = requests[29]!.findIndex(isMasked)
      expect(host.keeper().recall({ id: refIn(requests[29]![masked]!) })).toBe(page(masked, 20_000).output)
    },
  )

  coreTest("a superseded read goes before one that the agent may still need", function* () {
    yield* set("trim_output", "false")
    const host = yield* shim("s1", { fixedChars: 4_000_000 })
    for (const call of [file(1), file(2), file(1, 1, 210), ...range(5).map((at) => page(at, 50))]) host.add(call)
    host.state.idleMs = 6 * MINUTE
    expect((yield* host.request).slice(0, 3).map(isMasked)).toEqual([true, false, false])
  })

  /** How many requests show the first call's output before a batch masks it. */
  const requestsWhole = Effect.fnUntraced(function* (session: string, ...calls: Call[]) {
    const host = yield* shim(session)
    for (const [at, call] of [...calls, ...range(6).map((seed) => page(seed, 50))].entries())
      if (isMasked((yield* host.step(call))[0]!)) return at
    return Infinity
  })

  coreTest("a long read goes after two steps once the agent reads a part of it, and else after three", function* () {
    const whole = { ...file(1, 1, 900), input: { path: "m1.py" } }
    expect(yield* requestsWhole("narrowed", whole, file(1, 20, 30))).toBe(2)
    expect(yield* requestsWhole("paged", whole, file(1, 901, 930))).toBe(3)
    const part = (range: string, output: string) => ({
      tool: "bash",
      input: { command: `sed -n ${range}p m1.py` },
      output,
    })
    expect(yield* requestsWhole("sed", part("1,900", page(1, 36_000).output), part("901,910", "the rest"))).toBe(3)
  })

  coreTest("bare hits go after two steps, and hits with the lines around them after three", function* () {
    const grep = (flags: string) => ({ ...page(1, 30_000), tool: "bash", input: { command: `grep ${flags} says .` } })
    expect(yield* requestsWhole("bare", grep("-rn"))).toBe(2)
    expect(yield* requestsWhole("context", grep("-rn -A 40"))).toBe(3)
  })

  coreTest("a masked log keeps its last error and where it was raised", function* () {
    yield* set("trim_output", "false")
    const host = yield* shim()
    const frame = '  File "shop/cart.py", line 3, in total'
    host.add({ ...log(1), output: `${log(1).output}\n${frame}\n    return prices[name]\nKeyError: 'a'` })
    for (const at of range(4)) host.add(page(at, 50))
    host.state.idleMs = 6 * MINUTE
    expect((yield* host.request)[0]).toEndWith(`]\n…\n${frame}\n…\nKeyError: 'a'`)
  })

  coreTest("a mask keeps the lines that a pointer leads to, and the host's reminders", function* () {
    const host = yield* shim()
    const reminder = "<system-reminder>\nNever push to main.\n</system-reminder>"
    yield* host.step({ ...file(1, 1, 900), output: `${file(1, 1, 900).output}\n${reminder}` })
    yield* set("mask_output", "false")
    for (const at of range(6)) yield* host.step(page(at, 50))
    expect((yield* host.step(file(1, 20, 30))).at(-1)).toContain("[10 lines as above in m1.py, lines 21-30]")
    yield* set("mask_output", "true")
    host.state.idleMs = 6 * MINUTE
    const [target] = yield* host.request
    expect(isMasked(target!)).toBe(true)
    expect(target).toContain(`…\n${file(1, 20, 30).output}\n…\n${reminder}`)
  })
})

describe("the shim and the service", () => {
  coreTest("a pointer does not outlive its target through a compaction", function* () {
    const host = yield* shim()
    yield* host.step(file(1))
    expect((yield* host.step(file(1, 20, 60)))[1]).toContain("as above")
    host.state.history.shift()
    expect(yield* host.request).toEqual([file(1, 20, 60).output])
    expect(unnumbered((yield* host.step(file(1, 100, 160)))[1]!)).toStartWith(unnumbered(file(1, 100, 160).output))
  })

  coreTest("nothing is cut for an agent that cannot recall", function* () {
    const host = yield* shim()
    host.state.wayBack = false
    expect(yield* host.step(log(1))).toEqual([log(1).output])
  })

  coreTest("whatever fails, a request changes only by a batch, and every original can be recalled", function* () {
    const action = record({
      call: oneof(
        nat(50).map(log),
        nat(50).map((seed) => page(seed, 9000)),
        tuple(nat(2), integer({ min: 1, max: 150 })).map(([seed, from]) => file(seed, from, from + 90)),
      ),
      service: constantFrom("up", "up", "up", "up", "down", "late"),
      restart: nat(9).map((roll) => roll === 0),
    })
    let batches = 0
    const runs = yield* Effect.promise(() =>
      sample(array(action, { minLength: 30, maxLength: 40 }), { seed: 6, numRuns: 8 }),
    )
    for (const [run, actions] of runs.entries()) {
      const host = yield* shim(`s${run}`)
      let before: string[] = []
      for (const { call, service, restart } of actions) {
        if (restart) host.restart()
        host.state.service = service
        const now: string[] = yield* host.step(call)
        const changed = before.flatMap((text, at) =>
          now[at] === text ? [] : [[isMasked(text), isMasked(now[at]!), service]],
        )
        for (const change of changed) expect(change).toEqual([false, true, "up"])
        batches += Number(changed.length > 0)
        for (const [, path, from, to] of now.join("\n").matchAll(/as above in m(\d).py, lines (\d+)-(\d+)/g))
          expect(unnumbered(now.join("\n"))).toContain(unnumbered(file(Number(path), Number(from), Number(to)).output))
        before = now
      }
      host.state.history.forEach(({ output }, at) => {
        if (before[at] !== output) expect(host.keeper().recall({ id: refIn(before[at]!) })).toBe(output)
      })
      expect(JSON.stringify(host.notes)).not.toMatch(/went as usual|paragraph|compute/)
    }
    expect(batches).toBeGreaterThan(3)
  })
})

describe("tools", () => {
  const offers = [
    ...["read", "bash", "question", "webfetch", "task", "github", "execute"].map((name) => ({ name, chars: 4000 })),
    { name: "tracker", chars: 9000, via: "execute" },
  ]
  let serial = 0
  const session = Effect.fnUntraced(function* (used: string[], offered = offers) {
    const host = yield* shim(`t${serial++}`, { offers: offered })
    yield* host.request
    yield* host.finish(used)
    yield* pass(1)
    return host
  })
  const hidden = (offered = offers) => Effect.map(session([], offered), (host) => host.keeper().hidden())
  const learn = Effect.forEach(range(3), () => session(["bash", "github_search"]))

  coreTest("are hidden after three sessions without a call, and the essential ones never", function* () {
    for (const _ of range(3)) {
      expect(yield* hidden()).toEqual([])
      yield* session(["bash", "github_search"])
    }
    expect(yield* hidden()).toEqual(["execute", "task", "tracker", "webfetch"])
  })

  coreTest("a session counts once, however often it is handed over", function* () {
    const host = yield* session(["bash"])
    for (const _ of range(4)) yield* Effect.andThen(host.finish(["bash"]), pass(1))
    expect(yield* hidden()).toEqual([])
  })

  coreTest("a new server is on trial, and so is the tool that it is called through", function* () {
    yield* learn
    expect(yield* hidden([...offers, { name: "wiki", chars: 1, via: "execute" }])).toEqual([
      "task",
      "tracker",
      "webfetch",
    ])
  })

  coreTest("the set is fixed for a session, but for a tool that the agent asks for or calls", function* () {
    yield* learn
    const host = yield* shim("s1", { offers })
    yield* host.request
    yield* Tools.Service.use((tools) => tools.change({ directory: DIRECTORY, action: "restore" }))
    host.restart()
    yield* host.request
    expect(host.keeper().hidden()).toEqual(["execute", "task", "tracker", "webfetch"])
    expect(host.keeper().recall({ id: "tools.Tracker.op_3" })).toBe("Available from now on: tracker.")
    yield* host.step({ tool: "task", input: {}, output: "Tool is not available" })
    expect(host.keeper().hidden()).toEqual(["webfetch"])
    expect(host.keeper().recall({ id: 7 })).toStartWith("No output")
    expect(yield* hidden()).toEqual([])
  })

  coreTest("a session that is under way, or that began with the service down, keeps all of them", function* () {
    yield* learn
    const [resumed, early] = [yield* shim("s1", { offers }), yield* shim("s2", { offers })]
    yield* resumed.step(page(1, 50))
    early.state.service = "down"
    yield* early.request
    early.state.service = "up"
    yield* early.request
    expect([resumed.keeper().hidden(), early.keeper().hidden()]).toEqual([[], []])
  })

  coreTest("a sub-agent is told only of those that it has", function* () {
    yield* learn
    const child = yield* shim("c1", { parent: "s1", offers: offers.filter(({ name }) => name !== "task") })
    yield* child.request
    expect(child.keeper().hidden()).toEqual(["execute", "tracker", "webfetch"])
  })

  coreTest("a host that asks again when it resumes a session is given the same set", function* () {
    const unused = (id: string) =>
      Replacer.Service.use((replacer) => replacer.unused({ host: "opencode", session: id, directory: DIRECTORY }))
    expect(yield* unused("early")).toEqual([])
    yield* learn
    expect(yield* unused("early")).toEqual([])
    expect(yield* unused("t" + (serial - 1))).toEqual([])
    expect(yield* unused("late")).toHaveLength(4)
    yield* Tools.Service.use((tools) => tools.change({ directory: DIRECTORY, action: "restore" }))
    expect(yield* unused("late")).toHaveLength(4)
    expect(yield* unused("next")).toEqual([])
  })

  coreTest("the user can keep one, and is told of a name that is none", function* () {
    yield* learn
    const tools = yield* Tools.Service
    yield* tools.change({ directory: DIRECTORY, action: "keep", names: ["Tracker"] })
    yield* learn
    expect(yield* hidden()).toEqual(["task", "webfetch"])
    const listed = yield* tools.change({ directory: DIRECTORY, action: "restore" })
    expect(listed.find(({ name }) => name === "tracker")).toMatchObject({ state: "kept", tokens: 2250 })
    const error = yield* Effect.flip(tools.change({ directory: DIRECTORY, action: "keep", names: ["nope"] }))
    expect(error.message).toContain('no tool "nope"')
  })
})

describe("the accounts", () => {
  const [READ, WRITE, OUTPUT] = [0.3e-6 / 4, 3.75e-6 / 4, 15e-6 / 4]

  coreTest("a trim saves a write and then reads, less its recall; the report has the same figures", function* () {
    yield* set("mask_output", "false")
    yield* send(step(10))
    const host = yield* shim()
    const [trimmed] = yield* host.step(log(1))
    const saved = log(1).output.length - trimmed!.length
    yield* host.request
    expect((yield* total()).parts[1]!.net).toBeCloseTo(saved * (WRITE + READ), 8)

    const input = { id: refIn(trimmed!) }
    const shown: string[] = yield* host.step({ tool: "tenure_recall", input, output: host.keeper().recall(input) })
    const chars = 20_600 + shown.join("").length
    const { parts, net } = yield* total({ session: "s1" })
    expect(parts[1]).toMatchObject({ recalls: 1, tokens: Math.round((3 * saved) / 4) })
    expect(parts[1]!.recall_cost).toBeCloseTo(chars * READ + 80 * OUTPUT + shown[1]!.length * WRITE, 8)
    expect(net).toBeLessThan(0)
    expect((yield* (yield* Reports.Service).get({})).savings.net).toBeCloseTo(net, 8)
    expect((yield* total({ session: "other" })).net).toBe(0)
  })

  coreTest("shadow decides and records, but cuts nothing", function* () {
    yield* set("shadow", "true")
    const host = yield* shim()
    expect(yield* host.step(log(1))).toEqual([log(1).output])
    expect(host.keeper().untouched()).toBe(true)
    const { net, shadow_net } = yield* total()
    expect([net, shadow_net > 0]).toEqual([0, true])
  })

  coreTest("a holdout leaves its sessions and their children untouched, and compares the costs", function* () {
    yield* set("holdout_share", "0.5")
    for (const at of range(20)) {
      const untouched = Holdout.armOf(`opencode:h${at}`, 0.5) === "untouched"
      const [root, child] = [yield* shim(`h${at}`), yield* shim(`c${at}`, { parent: `h${at}` })]
      for (const host of [root, child]) {
        yield* host.request
        expect((yield* host.step(log(1)))[0] === log(1).output).toBe(untouched)
      }
      yield* child.finish([], 1)
      yield* root.finish([], untouched ? 3 : 2)
    }
    const { holdout } = yield* total()
    expect(holdout!.cut.sessions + holdout!.untouched.sessions).toBe(20)
    expect(holdout!.saved).toBeCloseTo(0.25)
    expect(holdout!.margin).toBeCloseTo(0)
  })

  coreTest("a result that is replaced for good is booked at the hand-over, once, until a compaction", function* () {
    const origin = { host: "claude", session: "s1", directory: DIRECTORY, model: "claude-sonnet-4-5" }
    const replacer = yield* Replacer.Service
    const call = (seed: number) => ({
      kind: "shell" as const,
      name: "Bash",
      input: `./build ${seed}`,
      output: log(seed).output,
    })
    expect(yield* replacer.result(origin, call(1), { path: "/full-disk", save: Effect.succeed(false) })).toBeUndefined()
    const shown = yield* replacer.result(origin, call(2), { path: "/kept", save: Effect.succeed(true) })
    expect(shown).toEndWith("[trimmed; all of it is in /kept]")
    for (const type of ["step.end", "end", "step.end", "compaction", "step.end", "end", "step.end", "end"]) {
      yield* send(type === "step.end" ? step(10, 1, origin) : event(type, { ...origin, reason: "exit" }))
      yield* pass(1000)
    }
    expect((yield* total()).net).toBeCloseTo((call(2).output.length - shown!.length) * (WRITE + READ), 8)
  })
})
