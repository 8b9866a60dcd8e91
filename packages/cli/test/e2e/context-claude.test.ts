import { expect, test } from "bun:test"
import { join } from "node:path"
import { ClaudeStage } from "@tenure/hosts/claude/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import type { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import type { Saving } from "@tenure/schema/saving"
import type { Tool } from "@tenure/schema/tool"
import { World } from "./world"

type Block = { type: string; content?: unknown }
type Body = {
  system: unknown
  tools: { name: string; defer_loading?: boolean }[]
  messages: { content: string | Block[] }[]
}

const bodyOf = (request: ScriptedModel.Request) => request.body as Body
const loaded = (request: ScriptedModel.Request) => bodyOf(request).tools.filter((tool) => !tool.defer_loading)
/** The first message holds the lists of skills, agents and deferred tools. */
const fixedBytes = (request: ScriptedModel.Request) =>
  Buffer.byteLength(JSON.stringify([loaded(request), bodyOf(request).system, bodyOf(request).messages[0]]))
const results = (request: ScriptedModel.Request) =>
  bodyOf(request)
    .messages.flatMap(({ content }) => (typeof content === "string" ? [] : content))
    .flatMap(({ type, content }) =>
      type === "tool_result" ? [String(content).split("\n\n<system-reminder>")[0]!] : [],
    )

test("Claude Code defers unused tools, and a trimmed log is whole in a file or when asked for again", async () => {
  await using world = World.create()
  const { sandbox, model } = world
  const claude = await ClaudeStage.create(sandbox, model.url)
  async function session(steps: ScriptedModel.Step[], env = {}) {
    const from = world.steps().length
    model.script(...steps)
    expect((await claude.run("Go on", { env })).exit).toBe(0)
    return world.steps().slice(from)
  }
  const [plain] = await session([])
  await world.json("install", "claude")
  for (let count = 0; count < 3; count++) await session([{ calls: [claude.shell("echo 1")] }])
  const agent = async () => (await world.json<Tool.Info[]>("tools")).find(({ name }) => name === "Agent")
  await Poll.until("Agent to be hidden", async () => (await agent())?.state === "hidden")

  const quiet = Array.from({ length: 200 }, (_, at) => `step ${at} went as usual`).join("\n")
  const log = `${quiet}\nError: disk full\n${quiet}`
  sandbox.write(
    "log.js",
    `console.log(${JSON.stringify(log)} + (process.argv[2] ? "\\nDB_PASSWORD=" + "pw-test-4471" : ""))`,
  )
  const logged = { calls: [claude.shell("node log.js")] }
  const requests = await session([
    logged,
    (request) => ({ calls: [claude.read(/is in (.+)\]$/.exec(results(request)[0]!)![1]!)] }),
    logged,
    { calls: [claude.shell("node log.js secret")] },
    { calls: [{ name: "ToolSearch", args: { query: "select:Agent" } }] },
  ])
  const [trimmed, file, again, secret] = results(requests.at(-1)!)
  expect(trimmed).toContain("Error: disk full")
  expect(trimmed!.length).toBeLessThan(1500)
  expect(file!.replaceAll(/^ *\d+[\t→]/gm, "")).toBe(log)
  expect(again).toBe(log)
  expect(secret).toBe(`${log}\nDB_PASSWORD=pw-test-4471`)
  expect(requests[0]!.tools).not.toContain("Agent")
  expect(requests.at(-1)!.tools).toContain("Agent")
  expect(loaded(requests.at(-1)!)).toEqual(loaded(requests[0]!))

  const saving = await Poll.until("the savings", async () => {
    const found = await world.json<Saving.Info>("savings")
    return found.net !== 0 && found
  })
  expect(saving.parts[0]!.net).toBeGreaterThan(0)
  expect(saving.parts[1]).toMatchObject({ recalls: 2 })

  // With no ToolSearch there is no way back, so every tool stays.
  expect((await session([], { ENABLE_TOOL_SEARCH: "false" }))[0]!.tools).toContain("Agent")

  const server = { command: "node", args: [join(import.meta.dir, "fixtures", "mcp-server.js")] }
  const config = join(sandbox.home, ".claude.json")
  sandbox.write(config, JSON.stringify({ ...(await Bun.file(config).json()), mcpServers: { tracker: server } }))
  const [served] = await session([])
  const [before, after] = [fixedBytes(plain!), fixedBytes(requests[0]!)]
  console.log(`Claude Code: the fixed part goes from ${before} to ${after} bytes, ${fixedBytes(served!)} with a server`)
  expect(1 - after / before).toBeGreaterThan(0.22)

  // A resumed session keeps its set, whatever the project has settled since.
  await world.json("tools", "restore")
  await claude.run("More", { resume: true })
  expect(loaded(world.steps().at(-1)!)).toEqual(loaded(served!))
  expect((await world.tenure(["savings", "--session", "none"])).stderr).toContain('No session "none" is known')
  expect(world.faults()).toBe("")
}, 240_000)
