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

  test("a compaction is booked to its session and a title is not; the plan's text is in the one system message", async () => {
    await using world = await World.withOpencode(line)
    const { model } = world
    const isSummary = ({ raw }: ScriptedModel.Request) => raw.includes("<template>")
    const isTitle = (request: ScriptedModel.Request) => request.tools.length === 0 && !isSummary(request)
    await world.json("facts", "add", "Deploy with the script in tools/ship")
    model.intercept = (request) => (isSummary(request) ? { text: "## Objective\n- Work" } : undefined)
    model.script({ calls: [world.opencode.shell("echo")], usage: { input: 199_000 } })

    const { session } = await world.finish("Work")

    const [first, summary] = [world.steps()[0]!, model.requests.find(isSummary)!]
    expect(first.system).toEqual([expect.stringContaining("tools/ship")])
    expect(model.requests.find(isTitle)!.raw).not.toContain("tools/ship")
    // 2.x reads a summary's start from the agent's cache, so it has to be the same.
    if (line === "2.x") expect(summary.system).toEqual(first.system)
    else expect(summary.raw).not.toContain("tools/ship")
    const booked = ScriptedModel.total(model.requests.filter((request) => !isTitle(request)))
    expect(await world.session(session)).toMatchObject({ turns: 1, tokens: booked })
    expect(world.faults()).toBe("")
  })
})
