import { describe, expect, test } from "bun:test"
import { mkdirSync, renameSync, rmdirSync } from "node:fs"
import { join } from "node:path"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import type { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { ChatLog } from "./chat-log"
import { World } from "./world"

type Scene = Awaited<ReturnType<typeof World.withOpencode>>

const MCP = { tracker: { type: "local", command: ["node", join(import.meta.dir, "fixtures", "mcp-server.js")] } }
const LEAST_CUT = { "2.x": 0.45, "1.x": 0.22 }

const { breaks, recall, results } = ChatLog

/** The tools, the system text, and the updates to it that 2.x sends as the user's messages. */
function fixedBytes(request: ScriptedModel.Request) {
  const { messages, tools } = ChatLog.body(request)
  const fixed = messages.filter(({ role, content }) => role === "system" || content?.startsWith("<system-update>"))
  return Buffer.byteLength(JSON.stringify([tools, fixed]))
}

const read = ({ opencode, sandbox }: Scene, file: string) => ({
  name: "read",
  args: { [opencode.line === "2.x" ? "path" : "filePath"]: join(sandbox.project, file) },
})

async function session(world: Scene, ...steps: ScriptedModel.Step[]) {
  const from = world.steps().length
  world.model.script(...steps)
  const run = await world.finish("Go on")
  return { id: run.session, requests: world.steps().slice(from) }
}

const states = async (world: Scene) => {
  const tools = await (await world.client()).context.tools({ directory: world.sandbox.project })
  return Object.fromEntries(tools.map(({ name, state }) => [name, state]))
}

describe.each([...Stage.LINES])("the context on opencode %s", (line) => {
  test("unused tools and an unused MCP server leave the request, and come back when asked for", async () => {
    await using world = await World.withOpencode(line, {
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp: MCP }) },
    })
    const { opencode, sandbox } = world
    sandbox.write("a.txt", "one\n")
    // 2.x connects to a server while the session runs, and then tells the model of it.
    const work = { calls: [read(world, "a.txt"), { name: "grep", args: { pattern: "one" } }, opencode.shell("echo 1")] }
    const onceConnected = (reply: ScriptedModel.Reply) => (request: ScriptedModel.Request) => {
      const connected = request.raw.includes("op_0") && request.raw.includes("Always name the project")
      if (!connected) world.model.script(onceConnected(reply))
      return connected ? reply : { calls: [opencode.shell("sleep 0.5")] }
    }
    for (let count = 0; count < 3; count++) await session(world, work, onceConnected({ text: "done" }))
    await Poll.until("the server to be hidden", async () => (await states(world)).tracker === "hidden")
    expect(await states(world)).toMatchObject({
      webfetch: "hidden",
      skill: "hidden",
      read: "essential",
      glob: "essential",
    })

    const wait = { calls: [opencode.shell("sleep 3")] }
    const { OPENCODE_CONFIG_CONTENT } = sandbox.env
    delete sandbox.env.OPENCODE_CONFIG_CONTENT
    const serverless = fixedBytes((await session(world)).requests[0]!)
    Object.assign(sandbox.env, { OPENCODE_CONFIG_CONTENT })

    const use =
      line === "2.x"
        ? { name: "execute", args: { code: "return await tools.tracker.op_7({})" } }
        : { name: "tracker_op_7", args: {} }
    const { id, requests } = await session(world, work, wait, recall("tracker"), onceConnected({ calls: [use] }))
    expect(requests[2]!.tools).not.toContain("webfetch")
    expect(requests[2]!.raw).not.toMatch(/op_7|Always name the project|Code Mode/)
    expect(requests[2]!.system).toEqual([expect.stringMatching(/Hidden until needed: [^\n]*tracker/)])
    expect(requests[3]!.tools).not.toContain("webfetch")
    expect(results(requests.at(-1)!).at(-1)).toContain("the tracker ran op_7")
    expect(breaks(requests)).toEqual([3])
    await Poll.until("the server to be in use", async () => (await states(world)).tracker === "shown")
    const { parts } = await (await world.client()).context.saving({ session: id })
    expect(parts[0]).toMatchObject({ mechanism: "tools", recalls: 1 })
    expect(parts[0]!.gross).toBeGreaterThan(0)

    // Against opencode with neither Tenure nor the server.
    await using plain = World.create()
    await (await Stage.create(plain.sandbox, plain.model.url, line)).run("Go on", { standalone: true })
    const [before, after] = [fixedBytes(plain.steps()[0]!), fixedBytes(requests[2]!)]
    console.log(`opencode ${line}: the fixed part goes from ${before} to ${serverless} bytes, ${after} with the server`)
    expect(Math.abs(after - serverless)).toBeLessThan(500)
    expect(1 - after / before).toBeGreaterThan(LEAST_CUT[line])
    expect(world.faults()).toBe("")
  }, 240_000)

  test("100 steps keep their cache through a restart and an outage, and recall gives the original", async () => {
    await using world = await World.withOpencode(line)
    const { opencode, sandbox } = world
    await world.set("loop_guard", "false")
    const words = (seed: number, count: number) =>
      Array.from({ length: count }, (_, at) => `record ${at} of batch ${seed} was stored in the usual way`).join("\n")
    for (let file = 0; file < 100; file++) sandbox.write(`f${file}.txt`, words(file, 70))
    // More lines than opencode shows of one output.
    const log = `\u001b[32mstarting\u001b[0m\n${"ok\n".repeat(2500)}${words(-1, 60)}\nError: disk full\nünï\r\n`
    sandbox.write("log.js", `process.stdout.write(${JSON.stringify(log)})`)
    sandbox.write(
      "page.js",
      `for (let at = 0; at < 40; at++) console.log("page", process.argv[2], "has entry", at, "in its usual place")`,
    )
    const logged = { calls: [opencode.shell("node log.js")] }

    const steps: ScriptedModel.Step[] = Array.from({ length: 100 }, (_, at) => ({
      calls: [at % 10 < 7 || at < 12 ? read(world, `f${at}.txt`) : opencode.shell(`node page.js ${at}`)],
    }))
    const first = (index: number, action: () => unknown) => {
      const reply = steps[index] as ScriptedModel.Reply
      steps[index] = async () => (await action(), reply)
    }
    steps[0] = logged
    steps[1] = (request) => recall(results(request)[0]!)
    steps[3] = { calls: [read(world, "f2.txt")] }
    // What the agent read before its latest edit is the sooner masked.
    const path = read(world, "f4.txt").args
    for (const at of [15, 20, 30, 50, 64, 75])
      steps[at] = {
        calls: [{ name: "edit", args: { ...path, oldString: `record ${at - 10} of`, newString: "entry of" } }],
      }
    first(40, async () => (await world.tenure(["stop"]), world.client()))
    // A folder in place of the store keeps any service from starting.
    const store = join(sandbox.tenureHome, "tenure.db")
    first(60, async () => {
      await world.tenure(["stop"])
      renameSync(store, `${store}.away`)
      mkdirSync(store)
    })
    first(70, async () => {
      rmdirSync(store)
      renameSync(`${store}.away`, store)
      await world.client()
    })
    steps[65] = logged
    steps[99] = (request) => recall(results(request)[10]!)
    const { id, requests } = await session(world, ...steps)

    const last = results(requests.at(-1)!)
    const asSent = (step: number) => results(requests[step + 1]!)[step]!
    expect(asSent(0)).toContain("Error: disk full")
    expect(asSent(0).length).toBeLessThan(2000)
    // The same command, sent while the service was down, shows what opencode itself holds.
    const withoutSpillFile = (text: string) => text.replaceAll(/tool_\w+|sh_\w+/g, "")
    expect(withoutSpillFile(asSent(1))).toBe(withoutSpillFile(asSent(65)))
    expect(asSent(3)).toMatch(/\[7\d lines as above in project\/f2.txt, lines 1-70\]/)
    expect(last[10]).toStartWith("[old output")
    expect(asSent(10)).toContain("\nrecord 68 of batch 10")
    expect(last[99]).toContain("\n69: record 68 of batch 10")

    const masked = (at: number) => ChatLog.masked(requests[at]!)
    const batches = ChatLog.batches(requests)
    console.log(`opencode ${line}: batches at ${batches.join(", ")} of ${requests.length} requests`)
    expect(breaks(requests)).toEqual(batches)
    expect(batches.length).toBeWithin(3, 13)
    expect(batches.filter((at) => at > 60 && at <= 70)).toEqual([])
    expect(batches[0]).toBeLessThan(40)
    expect(batches.at(-1)).toBeGreaterThan(70)
    for (const at of batches) expect(masked(requests.length - 1)).toEqual(expect.arrayContaining(masked(at)))

    // Another process takes the session up as it was sent. Without Tenure, opencode's history is whole.
    await world.finish("More", { session: id })
    expect(masked(100)).toEqual(results(world.steps().at(-1)!).filter((_, at) => last[at]!.startsWith("[old output")))
    await opencode.run("More", { session: id, standalone: true, env: { TE_DISABLE: "1" } })
    expect(results(world.steps().at(-1)!)[10]).toBe(last[99])

    const { parts } = await (await world.client()).context.saving({ session: id })
    expect(parts.map(({ mechanism, recalls }) => [mechanism, recalls])).toEqual([
      ["tools", 0],
      ["trim", 1],
      ["mask", 1],
    ])
    expect(parts[2]!.net).toBeGreaterThan(0)
  }, 240_000)
})
