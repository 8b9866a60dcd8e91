import { expect, test } from "bun:test"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { freshPostgres, noPostgres } from "../../../core/test/postgres/server"
import { serve } from "../fleet"
import { users } from "../user"
import { World } from "./world"

const user = users()
const PROPOSED = "Run `node tools.js` and `node proto.js` before `node check.js`, which needs the generated code."
const PROJECT = {
  "tools.js": "console.log('\\u001b[32mok\\u001b[0m                                        \\n'.repeat(900))",
  "proto.js": "require('fs').writeFileSync('generated', '')",
  "check.js": "if (!require('fs').existsSync('generated')) { console.log('no client'); process.exit(1) }",
}

test.skipIf(noPostgres)(
  "a headless opencode with two variables reports to its team, and makes the team's side call",
  async () => {
    const node = await serve(user(), { TE_DATABASE_URL: await freshPostgres() })
    const { token } = await node.client.token.create({ name: "ci", role: "reporter" })
    await using world = await World.withOpencode("2.x", { env: { TE_URL: node.url, TE_TOKEN: token } })
    const { opencode, model, sandbox } = world
    for (const [file, text] of Object.entries(PROJECT)) sandbox.write(file, text)
    const isProposer = ({ raw }: { raw: string }) => raw.includes("a coding agent's command failed")
    model.intercept = (request) =>
      isProposer(request) ? { text: JSON.stringify({ facts: [{ case: 1, text: PROPOSED }] }) } : undefined
    const commands = ["check", "tools", "proto", "check"].map((name) => ({
      calls: [opencode.shell(`node ${name}.js`)],
    }))
    model.script(...commands, { text: "Done" })

    const { session } = await world.finish("Get the checks to pass")
    await Poll.until("the team's fact", async () =>
      (await node.client.fact.list()).some(({ text }) => text === PROPOSED),
    )
    expect(model.requests.filter(isProposer)).toMatchObject([{ model: "paid", tools: [] }])
    const own = (await world.session(session))!
    const project = expect.stringContaining(`:${own.project}`)
    expect(await node.client.session.list()).toEqual([{ ...own, owner: "ci", project }])

    const local = await world.client()
    const { savings } = await local.report.get()
    expect(JSON.stringify(savings)).toContain("trim")
    await local.team.flush()
    expect((await node.client.report.get()).savings).toEqual(savings)

    await world.finish("Another task")
    expect(world.steps().at(-1)!.system.join()).toContain(PROPOSED)
    expect(world.faults()).toBe("")
  },
)
