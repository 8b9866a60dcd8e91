import { describe, expect, test } from "bun:test"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { World } from "./world"

const PROPOSED = "Run `node tools.js` and `node proto.js` before `node check.js`, which needs the generated code."
const TEMPLATED = "`node lint.js` fails here (LINT_MODE is not set) unless you set `LINT_MODE=all`."
const FIX = `[Tenure] An earlier session got past this: ${TEMPLATED}`

const SUMMARY = /This session: \$0\.\d+.*Facts for this project:\\n- Use tabs\./

const PROJECT = {
  "tools.js": "",
  "proto.js": "require('fs').writeFileSync('generated', '')",
  "check.js": "if (!require('fs').existsSync('generated')) { console.log('no client'); process.exit(1) }",
  "lint.js": "if (!process.env.LINT_MODE) { console.log('LINT_MODE is not set'); process.exit(1) }",
}

describe.each([...Stage.LINES])("opencode %s", (line) => {
  test("what session one found out, session two starts with", async () => {
    await using world = await World.withOpencode(line, { env: { TE_OPENCODE_QUIET_MS: "10000" } })
    const { opencode, model, sandbox } = world
    for (const [file, text] of Object.entries(PROJECT)) sandbox.write(file, text)
    const commands = (...texts: string[]) =>
      model.script(...texts.map((text) => ({ calls: [opencode.shell(text)] })), { text: "Done" })
    const isProposer = ({ raw }: { raw: string }) => raw.includes("a coding agent's command failed")
    model.intercept = (request) => {
      if (request.system.length > 1) return { status: 400, text: "Only one system message is allowed" }
      return isProposer(request) && request.model === "paid"
        ? { text: JSON.stringify({ facts: [{ case: 1, text: PROPOSED }] }) }
        : undefined
    }

    commands(
      "node check.js",
      "node tools.js",
      "node proto.js",
      "node check.js",
      "node lint.js",
      "LINT_MODE=all node lint.js",
    )
    const first = await opencode.run("Get the checks to pass")
    expect(await world.handedOver(first.session)).toMatchObject({ end_reason: line === "2.x" ? "idle" : "run" })
    const client = await world.client()
    await Poll.until("both facts", async () => (await client.fact.list({ directory: sandbox.project })).length === 2)
    expect(model.requests.filter(isProposer)).toMatchObject([
      { model: "paid", tools: [], body: { reasoning_effort: "high" } },
    ])

    const earlier = world.steps().length
    model.script(async () => {
      await client.fact.add({ directory: sandbox.project, text: "Added too late." })
      return { calls: [opencode.shell("node lint.js")] }
    })
    commands("echo one", "echo two")
    expect((await opencode.run("Another task")).exit).toBe(0)

    const second = world.steps().slice(earlier)
    const [system = ""] = second[0]!.system
    for (const fact of [PROPOSED, TEMPLATED]) expect(system.split(fact)).toHaveLength(2)
    expect(second.map((request) => request.system)).toEqual([[system], [system], [system], [system]])
    expect(second.map(({ raw }) => raw.split(FIX).length - 1)).toEqual([0, 1, 1, 1])
    expect(world.faults()).toBe("")
  })

  test("/tenure shows the status and the facts", async () => {
    await using world = await World.withOpencode(line)
    const { opencode, model } = world
    await world.json("facts", "add", "Use tabs.")
    const { session } = await opencode.run("Hello")
    const requests = model.requests.length
    if (line === "1.x") {
      await opencode.command("run", "--model", "mock/paid", "--session", session, "--command", "tenure")
      expect(world.steps().at(-1)!.raw).toMatch(SUMMARY)
    } else {
      const body = JSON.stringify({ name: "tenure", text: "" })
      await opencode.command("api", "post", `/api/session/${session}/command`, "-d", body)
      expect((await opencode.command("api", "get", `/api/session/${session}/inbox`)).stdout).toMatch(SUMMARY)
      expect(model.requests).toHaveLength(requests)
    }
    expect(world.faults()).toBe("")
  })
})
