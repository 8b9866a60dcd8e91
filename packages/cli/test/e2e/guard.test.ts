import { describe, expect, test } from "bun:test"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import type { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { World } from "./world"

type Scene = Awaited<ReturnType<typeof World.withOpencode>>

const NUDGE = "[Tenure loop guard]"
const isJudge = (request: ScriptedModel.Request) => request.raw.includes("You judge whether")
const nudgesIn = (request: ScriptedModel.Request) => request.raw.split(NUDGE).length - 1
const messagesOf = (request: ScriptedModel.Request) => (request.body as { messages: unknown[] }).messages
const repeated = (count: number, step: ScriptedModel.Step) => Array.from({ length: count }, () => step)

const flags = async (world: Scene) => (await world.client()).guard.list({})

/** Holds the agent's answer back until the guard has decided, so that no test depends on who is faster. */
const onceNudged = (world: Scene, reply: ScriptedModel.Reply) => async () => {
  await Poll.until("a nudge", async () => (await flags(world)).some((flag) => flag.outcome === "nudged"))
  return reply
}

function convict(world: Scene) {
  world.model.intercept = (request) =>
    isJudge(request) && request.model === "paid"
      ? { text: '{"stuck":true,"confidence":0.95,"remedy":"act"}' }
      : undefined
}

describe.each([...Stage.LINES])("the loop guard on opencode %s", (line) => {
  test("a loop is judged on the session's model, and nudged once without a break in the cache", async () => {
    await using world = await World.withOpencode(line)
    const { model, opencode, sandbox } = world
    sandbox.write("plugins/a.js", "")
    const ls = { calls: [opencode.shell("ls plugins")] }
    convict(world)
    model.script(...repeated(4, ls), onceNudged(world, ls), ...repeated(25, ls))

    const run = await world.finish("Fix the plugins")

    const judged = model.requests.filter(isJudge)
    expect(judged).toMatchObject([{ model: "paid", tools: [], body: { reasoning_effort: "high" } }])
    // No token is shorter than a byte.
    expect(Buffer.byteLength(judged[0]!.raw)).toBeLessThan(3000)
    const steps = world.steps()
    expect(steps.slice(5).map(nudgesIn)).toEqual(Array(26).fill(1))
    expect(JSON.stringify(messagesOf(steps.find(nudgesIn)!).at(-1))).toContain("take the next step")
    for (const [index, before] of steps.slice(0, -1).entries())
      expect(messagesOf(steps[index + 1]!).slice(0, messagesOf(before).length)).toEqual(messagesOf(before))
    expect(await world.json<unknown[]>("guard")).toMatchObject([
      {
        session: run.session,
        outcome: "nudged",
        model: Stage.PAID,
        verdict: { stuck: true },
        cost: expect.any(Number),
      },
      { outcome: "reported" },
    ])
    if (line === "1.x") expect(run.stderr).toMatch(/Tenure nudged the agent[^]*still seems stuck/)
    expect([run.exit, world.faults()]).toEqual([0, ""])
  })

  test("60 healthy calls cause no side call", async () => {
    await using world = await World.withOpencode(line)
    const { model, opencode, sandbox } = world
    for (let n = 0; n < 20; n++) {
      const file = sandbox.write(`src/part${n}.js`, `var part${n} = ${n}\n`)
      const args = { path: file, filePath: file }
      model.script(
        { calls: [{ name: "read", args }] },
        { calls: [{ name: "edit", args: { ...args, oldString: "var", newString: "const" } }] },
        { calls: [opencode.shell(`echo "${19 - n} failed"; exit ${Number(n < 19)}`)] },
      )
    }

    const run = await world.finish("Use const")

    expect(await world.session(run.session)).toMatchObject({ calls: 60 })
    expect([await flags(world), await (await world.client()).sideCall.list({})]).toEqual([[], []])
  })

  test("calls that are refused before they run are nudged with no judge, then stopped when asked to", async () => {
    const config = { permission: { [line === "2.x" ? "shell" : "bash"]: { "*": "allow", "rm *": "deny" } } }
    await using world = await World.withOpencode(line, { config, env: { TE_GUARD_STOP_AFTER: "1" } })
    const rm = { calls: [world.opencode.shell("rm a.txt")] }
    world.model.intercept = (request) => (isJudge(request) ? { status: 429 } : undefined)
    const untilStopped = () => new Promise<never>(() => {})
    world.model.script(...repeated(5, rm), onceNudged(world, rm), ...repeated(12, rm), untilStopped)

    await world.finish("Remove it")

    expect(world.steps()[6]!.raw).toContain("with the same failure")
    expect((await flags(world)).slice(-2)).toMatchObject([{ outcome: "nudged" }, { outcome: "stopped" }])
    expect(world.faults()).toBe("")
  })

  test("a budget ends an unattended run", async () => {
    await using world = await World.withOpencode(line, { env: { TE_SESSION_BUDGET_USD: "1" } })
    const dear = (n: number) => ({ calls: [world.opencode.shell(`echo ${n}`)], usage: { input: 1, output: 40_000 } })
    world.model.script(dear(1), dear(2), () => new Promise<never>(() => {}))

    await world.finish("Spend")

    expect(await flags(world)).toMatchObject([
      { rule: "budget", outcome: "stopped", evidence: expect.stringContaining("$1.2") },
    ])
  })
})

test("on opencode 2.x a queued nudge starts a turn once the agent is idle, and is no prompt of the user's", async () => {
  await using world = await World.withOpencode("2.x", { env: { TE_GUARD_DELIVERY: "queue" } })
  const ls = { calls: [world.opencode.shell("ls")] }
  convict(world)
  world.model.script(...repeated(4, ls), onceNudged(world, { text: "I give up" }))

  const run = await world.opencode.run("Look")

  await Poll.until("the next turn", () => world.steps().length === 6)
  expect(world.steps().map(nudgesIn)).toEqual([0, 0, 0, 0, 0, 1])
  expect(await world.session(run.session)).toMatchObject({ turns: 1 })
})
