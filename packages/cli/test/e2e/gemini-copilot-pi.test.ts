import { describe, expect, test } from "bun:test"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { GeminiPaths } from "@tenure/hosts/gemini/paths"
import { Hosts } from "@tenure/hosts/hosts"
import { PiStage } from "@tenure/hosts/pi/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import type { Fact } from "@tenure/schema/fact"
import { FACT, NUDGE, setUp, STUCK, times } from "./with-host"

const FIX = "An earlier session got past this"

describe.each(["gemini", "copilot", "pi"] as const)("%s", (host) => {
  test("a fix is learnt, comes with the next such failure, and failing reads get their nudge", async () => {
    await using world = await setUp(host)
    await world.set("side_calls", "false")
    world.sandbox.write(
      "check.js",
      "if (!process.env.REGION) { console.log('Error: REGION is not set'); process.exit(1) }",
    )
    world.calls("node check.js", "REGION=eu node check.js")
    await world.player.run("run the check")
    await Poll.until("the fact", async () => (await world.json<Fact.Info[]>("facts")).length > 0)

    const earlier = world.steps().length
    world.calls("node check.js")
    world.loop(world.player.read(join(world.sandbox.project, "missing.txt")))
    expect((await world.player.run("check again")).stdout).toContain("stopped looping")

    const [first, second, ...rest] = world.steps().slice(earlier)
    expect(first!.raw).toContain("REGION=eu")
    expect([first!, second!, rest.at(-1)!].map(({ raw }) => times(raw, FIX))).toEqual([0, 1, 1])
    expect(world.faults()).toBe("")
  })
})

test.each(["gemini", "copilot"] as const)("%s goes on when Tenure's program is gone", async (host) => {
  await using world = await setUp(host)
  const { root, tenureHome, env } = world.sandbox
  await Hosts.find(host)!.install({ home: tenureHome, command: [join(root, "deleted", "tenure")] }, env)
  world.calls("echo $((6 * 7))answer")
  expect(await world.player.run("work")).toMatchObject({ exit: 0, stdout: expect.stringContaining("done") })
  expect(world.steps()[1]!.raw).toContain("42answer")
})

test.each([
  [
    "gemini",
    { name: "invoke_agent", args: { agent_name: "generalist", prompt: "do a part" } },
    { calls: [{ name: "complete_task", args: { result: { response: "part done" } } }] },
    3,
  ],
  [
    "copilot",
    {
      name: "task",
      args: { agent_type: "explore", name: "part", description: "A part", prompt: "do a part", mode: "sync" },
    },
    { text: "part done" },
    2,
  ],
] as const)("%s: a sub-agent counts in its parent", async (host, delegation, last, calls) => {
  await using world = await setUp(host)
  world.model.script({ calls: [delegation] }, { calls: [world.player.shell("echo part")] }, last)
  await world.player.run("delegate")
  await world.closed()
  expect(world.steps()).toHaveLength(4)
  expect(await world.sessions()).toMatchObject([{ turns: 1, calls, tokens: ScriptedModel.total(world.steps()) }])
})

test("gemini: a slash command, the user's own hook and their denial all work as before", async () => {
  await using world = await setUp("gemini")
  const { sandbox } = world
  await world.addFact()
  const [settings, kept] = [GeminiPaths.settings(sandbox.env), sandbox.write("a.txt", "keep me")]
  const own = {
    matcher: "run_shell_command",
    hooks: [{ type: "command", command: `echo '{"decision":"deny","reason":"not here"}'` }],
  }
  writeFileSync(
    settings,
    readFileSync(settings, "utf8").replace('"hooks": {', `"hooks": { // mine\n"BeforeTool": [${JSON.stringify(own)}],`),
  )
  sandbox.write(join(sandbox.home, ".gemini", "commands", "tidy.toml"), 'prompt = "Tidy the shelves."')
  world.calls("rm a.txt")
  await world.player.run("/tidy")
  for (const text of ["Tidy the shelves.", FACT, "not here"]) expect(world.steps()[1]!.raw).toContain(text)
  expect(existsSync(kept)).toBe(true)
  expect(await world.closed()).toMatchObject({ calls: 1 })
})

test("gemini: a side call's prompt stays text", async () => {
  await using world = await setUp("gemini")
  const call = {
    kind: "side_call" as const,
    id: "c",
    session: "s",
    model: "flash",
    prompt: "/help with @system.md",
    limit_ms: 100_000,
  }
  expect(await Hosts.find("gemini")!.oneShot(call, world.sandbox.project, world.sandbox.env)).toMatchObject({
    text: ScriptedModel.SIDE_TEXT,
  })
  expect(world.model.requests).toHaveLength(1)
  expect(world.model.requests[0]!.raw).toContain("/help with")
  expect(world.model.requests[0]!.raw).not.toContain("Content from")
})

test.each(["bun", "node"] as const)(
  "pi on %s: facts, judge, nudge and totals, with none of it seen by the user's proxy",
  async (runtime) => {
    await using world = await setUp("pi", (sandbox, url) => PiStage.create(sandbox, url, runtime))
    let proxied = 0
    using proxy = Bun.listen({
      hostname: "127.0.0.1",
      port: 0,
      socket: { open: (socket) => void (proxied++, socket.end()), data() {} },
    })
    await world.addFact()
    world.model.intercept = ({ tools }) => (tools.length === 0 ? { text: STUCK } : undefined)
    world.loop(world.player.shell("echo plugins"))
    const env = { HTTP_PROXY: `http://127.0.0.1:${proxy.port}`, NO_PROXY: new URL(world.model.url).host }
    expect((await world.player.run("find the plugins", { env })).stdout).toContain("stopped looping")

    expect([FACT, NUDGE].map((text) => times(world.steps().at(-1)!.raw, text))).toEqual([1, 1])
    expect(await world.closed()).toMatchObject({ end_reason: "run", tokens: ScriptedModel.total(world.steps()) })
    await Poll.until("the judge", () => world.model.requests.find(({ model }) => model === "usual"))
    expect([proxied, world.faults()]).toEqual([0, ""])
  },
)

test("pi: a fork adds only what is new, live and by import", async () => {
  await using world = await setUp("pi")
  world.calls("echo one")
  await world.player.run("work")
  const source = await world.closed()
  await world.sandbox.run(["pi", "--fork", source.id, "--print", "go on"])
  await world.json("import")
  expect(await world.sessions()).toMatchObject([{ turns: 1, calls: 0, tokens: ScriptedModel.USAGE }, source])
})
