import { describe, expect, test } from "bun:test"
import { Stage } from "@tenure/hosts/opencode/stage"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { World } from "./world"

describe.each([...Stage.LINES])("opencode %s", (line) => {
  test("a run with a failed call and a sub-agent is one session, counted to the token", async () => {
    await using world = await World.withOpencode(line)
    const { opencode, model } = world
    const task = { agent: "general", subagent_type: "general", description: "Look", prompt: "Look around" }
    model.script(
      { calls: [opencode.shell("exit 3"), { name: "read", args: { path: "absent", filePath: "absent" } }] },
      { calls: [{ name: line === "2.x" ? "subagent" : "task", args: task }], usage: { input: 1200, output: 80 } },
      { text: "The child's answer", usage: { input: 300 } },
      { text: "Finished" },
    )

    const run = await world.finish("Do the work")

    expect(run.exit).toBe(0)
    expect(await world.handovers(run.session)).toMatchObject([
      { end_reason: line === "1.x" ? "run" : "exit", model: Stage.PAID },
    ])
    expect(await world.json<unknown[]>("sessions")).toMatchObject([
      { id: run.session, host: "opencode", turns: 1, calls: 3, tokens: ScriptedModel.total(world.steps()) },
    ])
    expect(world.faults()).toBe("")
  })
})
