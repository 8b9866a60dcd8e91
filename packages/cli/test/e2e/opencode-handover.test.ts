import { expect, test } from "bun:test"
import { appendFileSync } from "node:fs"
import { Install } from "@tenure/hosts/opencode/install"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { World } from "./world"

const WINDOW_MS = 10_000

test.concurrent("2.x: a finished run is handed over by its window alone, and again when resumed", async () => {
  await using world = await World.withOpencode("2.x")
  // Only opencode has it: Tenure's service is running already. Below the floor, it acts as ten seconds.
  world.sandbox.env.TE_OPENCODE_QUIET_MS = "1"
  world.model.script({ text: "One", usage: { input: 4321 } }, { text: "Two", usage: { output: 77 } })
  const { session } = await world.opencode.run("First")

  const first = await world.handedOver(session)

  expect(first.end_reason).toBe("idle")
  expect(first.at - world.steps()[0]!.at).toBeGreaterThanOrEqual(WINDOW_MS)
  expect((await world.opencode.command("service", "status")).stdout).toContain("127.0.0.1")
  expect((await world.session(session))?.tokens).toEqual(ScriptedModel.total(world.steps()))

  await world.opencode.run("Second", { session })

  expect((await world.handedOver(session, 2)).end_reason).toBe("idle")
  expect(world.steps()).toHaveLength(2)
  expect(await world.session(session)).toMatchObject({ turns: 2, tokens: ScriptedModel.total(world.steps()) })
  expect(world.faults()).toBe("")
})

test.concurrent("2.x: a tool that outlasts the window is not cut, and the window starts anew after it", async () => {
  await using world = await World.withOpencode("2.x", { env: { TE_OPENCODE_QUIET_MS: String(WINDOW_MS) } })
  world.model.script({ calls: [world.opencode.shell(`node -e "setTimeout(() => {}, ${WINDOW_MS + 2000})"`)] })

  const { session } = await world.opencode.run("Build")

  const handover = await world.handedOver(session)
  expect(handover.at - world.steps()[1]!.at).toBeGreaterThanOrEqual(WINDOW_MS)
  expect(await world.session(session)).toMatchObject({ state: "handed_over", calls: 1 })

  // The second session's hand-over shows that the exit has been reported.
  const second = await world.opencode.run("Another")
  await world.opencode.command("service", "stop")
  await world.handedOver(second.session)
  expect(await world.handovers(session)).toEqual([handover])
})

test.concurrent("2.x: a prompt moves the hand-over, a reload is no exit, and deleting ends the session", async () => {
  await using world = await World.withOpencode("2.x")
  const dueAt = (turns: number) =>
    Poll.until("the turn's end", async () => {
      const [live] = (await (await world.client()).service.status()).live
      return live?.turns === turns && live.handover_at
    })
  const { session } = await world.opencode.run("First")
  const first = await dueAt(1)

  const reloaded = world.sandbox.write("reloaded", "")
  const mark = `\nimport("node:fs").then((fs) => fs.writeFileSync(${JSON.stringify(reloaded)}, "yes"))`
  appendFileSync(Install.pluginFile(world.sandbox.tenureHome), mark)
  await Poll.until("the reload", () => Bun.file(reloaded).text())
  await world.opencode.run("Second", { session })

  expect(await dueAt(2)).toBeGreaterThan(first)
  expect(await world.handovers(session)).toEqual([])
  await world.opencode.command("session", "delete", session)
  expect((await world.handedOver(session)).end_reason).toBe("deleted")
  expect((await world.session(session))?.tokens).toEqual(ScriptedModel.total(world.steps()))
  expect(world.faults()).toBe("")
})

test.concurrent("1.x: a session that returns while the service is down starts it, and is counted on", async () => {
  await using world = await World.withOpencode("1.x")
  world.model.script({ text: "One", usage: { input: 5000 } }, { text: "Two", usage: { input: 2000 } })
  const { session } = await world.finish("First")
  await world.tenure(["stop"])

  await world.opencode.run("Second", { session })

  await world.handedOver(session, 2)
  expect((await world.handovers(session)).map(({ end_reason }) => end_reason)).toEqual(["run", "run"])
  expect(await world.session(session)).toMatchObject({ turns: 2, tokens: { input: 7000 } })
})
