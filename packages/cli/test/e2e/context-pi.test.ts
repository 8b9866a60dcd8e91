import { expect, test } from "bun:test"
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
