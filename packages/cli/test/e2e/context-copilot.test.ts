import { expect, test } from "bun:test"
import { CopilotStage } from "@tenure/hosts/copilot/stage"
import { ChatLog } from "./chat-log"
import { World } from "./world"

test("Copilot gets a failing command's log trimmed, and may read the whole of it unasked", async () => {
  await using world = World.create()
  const { sandbox, model } = world
  const copilot = await CopilotStage.create(sandbox, model.url)
  await world.json("install", "copilot")
  const quiet = Array.from({ length: 150 }, (_, at) => `step ${at} went as usual`).join("\n")
  const log = `${quiet}\nError: disk full\n${quiet}`
  sandbox.write("log.js", `console.log(${JSON.stringify(log)}); process.exitCode = 3`)
  model.script({ calls: [copilot.shell("node log.js")] }, (request) => ({
    calls: [copilot.read(/is in (.+)\]/.exec(ChatLog.results(request)[0]!)![1]!)],
  }))

  await sandbox.run(["copilot", "--allow-tool=shell", "--disallow-temp-dir", "--silent", "--prompt", "Go on"])

  const [trimmed, file] = ChatLog.results(world.steps().at(-1)!)
  expect(trimmed).toMatch(/quiet lines left out[^]*Error: disk full[^]*exit code 3>$/)
  expect(file!.replaceAll(/^\d+\. /gm, "")).toContain(log)
  expect(world.faults()).toBe("")
})
