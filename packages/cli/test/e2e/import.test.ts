import { expect, test } from "bun:test"
import { Stage } from "@tenure/hosts/opencode/stage"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { Ccusage } from "../../bench/ccusage"
import type { ReportView } from "../../src/report-view"
import { World } from "./world"

type Anywhere = ReturnType<typeof World.create>

const FIRST = { input: 1200, cache_read: 0, output: 70 }
const SECOND = { input: 130, cache_read: 1100, output: 35 }

async function imported(world: Pick<Anywhere, "json">) {
  const result = await world.json<{ skipped: []; unreadable: []; rejected: number; total: ReportView.Report["total"] }>(
    "import",
  )
  expect(result).toMatchObject({ skipped: [], unreadable: [], rejected: 0 })
  return result.total
}

async function ccusage({ sandbox }: Pick<Anywhere, "sandbox">, host: string) {
  const { stdout, stderr } = await sandbox.run([await Ccusage.program(), host, ...Ccusage.DAILY])
  expect(stderr).toBe("")
  return Ccusage.totals(stdout)
}

test.each(["claude", "codex", "gemini", "copilot", "pi"])(
  "%s's history has the model's own counts, as in ccusage",
  async (host) => {
    await using world = World.create()
    const stage = await import(`@tenure/hosts/${host}/stage`)
    const player = await stage.create(world.sandbox, world.model.url)
    world.model.script({ calls: [player.shell("echo one")], usage: FIRST }, { text: "done", usage: SECOND })
    expect((await player.run("first")).exit).toBe(0)
    expect((await imported(world)).tokens).toEqual(ScriptedModel.total(world.steps()))
    await player.run("second", { resume: true })
    const asked = world.model.requests.length
    const total = await imported(world)
    expect(total.tokens).toEqual(ScriptedModel.total(world.steps()))
    expect(await world.json("sessions")).toMatchObject([{ host, turns: 2, calls: 1, end_reason: "imported" }])
    expect(world.model.requests).toHaveLength(asked)

    const peer = await ccusage(world, host)
    expect(total.tokens).toEqual(peer.tokens)
    expect(total.known_cost).toBeCloseTo(peer.cost, 6)
  },
)

test.each([...Stage.LINES])(
  "opencode %s's history counts a child under its parent and a fork's copies once",
  async (line) => {
    await using world = World.create()
    const opencode = await Stage.create(world.sandbox, world.model.url, line)
    const args = { description: "look", prompt: "look", subagent_type: "general", agent: "general" }
    world.model.script(
      { calls: [opencode.shell("echo one")], usage: FIRST },
      { calls: [{ name: line === "2.x" ? "subagent" : "task", args }], usage: SECOND },
    )
    const { session } = await opencode.run("first", { standalone: true })
    const total = await imported(world)
    expect(total.tokens).toEqual(ScriptedModel.total(world.steps()))
    expect(await world.json("sessions")).toMatchObject([{ id: session, model: Stage.PAID, turns: 1, calls: 2 }])
    const peer = await ccusage(world, "opencode")
    expect(total.tokens).toEqual(peer.tokens)
    expect(total.cost).toBeCloseTo(peer.cost, 6)

    const own = line === "2.x" ? ["--standalone"] : []
    await opencode.command("run", ...own, "--model", "mock/paid", "--session", session, "--fork", "second")
    expect(await imported(world)).toMatchObject({ requests: 5, tokens: ScriptedModel.total(world.steps()) })
  },
)

test("a session that was seen live, compacted, and taken from 1.x to 2.x counts once", async () => {
  await using world = await World.withOpencode("1.x")
  const full = { input: 199_000 }
  world.model.script({ calls: [world.opencode.shell("echo one")], usage: full })
  const { session } = await world.finish("first")
  const newer = await Stage.create(world.sandbox, world.model.url, "2.x")
  await world.json("install", "opencode")
  const template = /<template>(.*?)<\/template>/s
  world.model.intercept = ({ raw }) =>
    template.test(raw) ? { text: JSON.parse(`"${template.exec(raw)![1]}"`) } : undefined
  world.model.script({ calls: [newer.shell("echo two")], usage: full })
  await newer.run("second", { session, standalone: true })
  await world.handedOver(session, 2)

  const { steps } = await (await world.client()).report.timeline({ host: "opencode", session })
  expect(steps.filter(({ purpose }) => purpose === "compaction")).toHaveLength(2)
  const live = await world.session(session)
  await imported(world)
  const { turns, calls, tokens, cost } = live!
  expect(await world.json("sessions")).toMatchObject([{ turns, calls, tokens, cost }])
})
