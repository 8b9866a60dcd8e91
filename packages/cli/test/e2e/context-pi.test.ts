import { expect, test } from "bun:test"
import { join } from "node:path"
import { PiPaths } from "@tenure/hosts/pi/paths"
import { PiStage } from "@tenure/hosts/pi/stage"
import type { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { ChatLog } from "./chat-log"
import { World } from "./world"

test.each(["bun", "node"] as const)(
  "Pi on %s gets its outputs trimmed and masked, and recalls them",
  async (runtime) => {
    await using world = World.create()
    const pi = await PiStage.create(world.sandbox, world.model.url, runtime)
    await world.json("install", "pi")
    await world.set("loop_guard", "false")
    const log = (seed: number, lines: number) =>
      Array.from({ length: lines }, (_, at) => `record ${at} of batch ${seed} was stored in the usual way`).join("\n")
    const print = (seed: number, lines: number): ScriptedModel.Reply => {
      world.sandbox.write(`p${seed}.js`, `console.log(${JSON.stringify(log(seed, lines))})`)
      return { calls: [pi.shell(`node p${seed}.js`)] }
    }
    world.model.script(print(0, 300), ...Array.from({ length: 24 }, (_, at) => print(at + 1, 35)), (request) =>
      ChatLog.recall(ChatLog.results(request)[0]!),
    )
    expect((await pi.run("Go on")).exit).toBe(0)

    const requests = world.steps()
    expect(ChatLog.results(requests[1]!)[0]).toMatch(/quiet lines left out[^]*\[trimmed; /)
    expect(ChatLog.results(requests.at(-1)!)[1]).toStartWith("[old output")
    expect(ChatLog.results(requests.at(-1)!).at(-1)).toBe(`${log(0, 300)}\n`)
    expect(ChatLog.breaks(requests)).toEqual(ChatLog.batches(requests))
    expect(world.faults()).toBe("")
  },
  240_000,
)

/** An extension whose tool `load` turns on another, as Pi's own tool search does. */
const LOADER = `export default (pi) => {
  const tool = (name, act, more) => pi.registerTool({
    name, label: name, description: name, parameters: { type: "object", properties: {} }, ...more,
    execute: async () => (act(), { content: [{ type: "text", text: "done" }], details: {} }),
  })
  tool("late", () => {}, { defaultActive: false })
  tool("load", () => pi.setActiveTools([...pi.getActiveTools(), "late"]))
}`

test("a cut does not stop Pi from adding a tool behind the cached part of a request", async () => {
  await using world = World.create()
  const { sandbox, model } = world
  const pi = await PiStage.create(sandbox, model.url)
  await world.json("install", "pi")
  const folder = PiPaths.folder(sandbox.env)
  sandbox.write(join(folder, "extensions", "loader.js"), LOADER)
  const { providers } = await Bun.file(join(folder, "models.json")).json()
  providers.mock.compat = { supportsMidConvoSystemMessages: true, supportsMidConvoToolAdditions: true }
  sandbox.write(join(folder, "models.json"), JSON.stringify({ providers }))
  sandbox.write("log.js", `for (let at = 0; at < 300; at++) console.log("step", at, "went as usual")`)
  model.script({ calls: [pi.shell("node log.js")] }, { calls: [{ name: "load", args: {} }] })

  await pi.run("Go on")

  const requests = world.steps()
  expect(ChatLog.results(requests[2]!)[0]).toContain("[trimmed; ")
  expect(requests[2]!.raw).toContain('"name":"late"')
  expect(ChatLog.breaks(requests)).toEqual([])
})
