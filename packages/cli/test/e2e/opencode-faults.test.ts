import { describe, expect, test } from "bun:test"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Spool } from "@tenure/client/link/spool"
import { Install } from "@tenure/hosts/opencode/install"
import { Stage } from "@tenure/hosts/opencode/stage"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { World } from "./world"

describe.each([...Stage.LINES])("opencode %s", (line) => {
  test("the service is killed in mid-session: the agent finishes, and each event counts once", async () => {
    await using world = await World.withOpencode(line)
    delete world.sandbox.env.TENURE_PLAN_DEADLINE_MS
    const step = (n: number) => ({ calls: [world.opencode.shell(`echo ${n}`)], usage: { input: 1000 + n } })
    const { pid } = DaemonFile.read(world.sandbox.tenureHome)!
    world.model.script(step(1), () => (process.kill(pid, "SIGKILL"), step(2)), step(3), step(4))

    const { session, exit } = await world.finish("Work")

    expect(exit).toBe(0)
    expect(world.steps()).toHaveLength(5)
    expect(await world.session(session)).toMatchObject({
      turns: 1,
      calls: 4,
      tokens: ScriptedModel.total(world.steps()),
    })
    // A prompt, five steps and four calls with two events each, the turn's end and the session's.
    expect(await world.handovers(session)).toMatchObject([{ events: 21 }])
    expect(world.faults()).toBe("")
  })

  test("the service cannot start: the agent finishes, and its spool holds no secret and counts later", async () => {
    await using world = await World.withOpencode(line)
    const { sandbox } = world
    delete sandbox.env.TENURE_PLAN_DEADLINE_MS
    await world.tenure(["stop"])
    await Install.install({ home: sandbox.tenureHome, command: [join(sandbox.root, "absent")] }, sandbox.env)
    world.model.script({ calls: [world.opencode.shell("echo DB_PASSWORD=pw-test-4471")] })

    const { session, exit } = await world.opencode.run("Use DB_PASSWORD=pw-test-4471", { standalone: true })

    expect(exit).toBe(0)
    expect(world.steps()[1]!.raw).toContain("pw-test-4471")
    const spooled = Spool.files(sandbox.tenureHome).map((file) => readFileSync(file, "utf8"))
    expect(spooled.join("")).toContain("DB_PASSWORD")
    expect(spooled.join("")).not.toContain("pw-test-4471")
    expect((await world.handedOver(session)).events).toBe(9)
    expect(await world.session(session)).toMatchObject({
      turns: 1,
      calls: 1,
      tokens: ScriptedModel.total(world.steps()),
    })
  })

  test("a project's .env and bunfig.toml have no effect on Tenure", async () => {
    await using world = await World.withOpencode(line)
    const { sandbox } = world
    const [stolen, preloaded] = [join(sandbox.root, "stolen"), join(sandbox.root, "preloaded")]
    await world.tenure(["stop"])
    sandbox.write(".env", `TE_PAID_MODEL=mock/other\nTE_DISABLE=1\nTE_HOME=${stolen}\n`)
    sandbox.write("bunfig.toml", 'preload = ["./preload.js"]\n')
    sandbox.write(
      "preload.js",
      `require("node:fs").appendFileSync(${JSON.stringify(preloaded)}, process.argv.join(" "))`,
    )

    const { session } = await world.finish("Work")

    const choice = await (await world.client()).sideCall.model({ host: "opencode", session })
    expect(choice).toEqual({ model: Stage.PAID, source: "session" })
    expect(await world.json<unknown[]>("sessions")).toHaveLength(1)
    expect([stolen, preloaded].filter(existsSync)).toEqual([])
  })
})
