import { expect, test } from "bun:test"
import { until, users } from "./user"

const newUser = users()
const FACT = "`pytest` fails here (not found); use `bin/test`."

test("a learnt fact is listed, shown, exported, forgotten and restored", async () => {
  const { connect, json, project, run } = newUser()
  expect(await json(["facts"])).toEqual([])
  const origin = { host: "aider", session: "s1", directory: project }
  const call = (call: string, command: string, output: string, exit: number) => [
    { ...origin, id: `${call}-start`, type: "tool.start" as const, call, tool: "bash", input: { command } },
    { ...origin, id: `${call}-end`, type: "tool.end" as const, call, output, exit },
  ]
  const { client } = await connect()
  const failure = call("a", "pytest", "bash: pytest: command not found", 127)
  await client.event.send({
    events: [...failure, ...call("b", "bin/test", "ok", 0), { ...origin, id: "end", type: "end", reason: "exit" }],
  })

  const { id, ...fact } = await until(async () => (await json(["facts"]))[0])
  expect(fact).toMatchObject({ text: FACT, injected: true, evidence: [{ failed: "pytest", worked: ["bin/test"] }] })
  expect((await run(["facts", "show", id])).out).toMatch(
    /failed {2}pytest\n.*command not found\n {2}worked {2}bin\/test/,
  )
  await run(["facts", "add", "Use", "tabs."])
  expect((await run(["facts", "export"])).out).toBe(`- Use tabs.\n- ${FACT}\n`)

  await run(["facts", "forget", id])
  expect(await json(["facts", "export"])).toEqual(["- Use tabs."])
  expect((await run(["facts", "--all"])).out).toMatch(new RegExp(`${id} +forgotten`))
  expect(await json(["facts", "restore", id])).toMatchObject({ state: "active" })
})

test("an unknown ID or an unfit text is refused with its cause", async () => {
  const { run } = newUser()
  expect(await run(["facts", "forget", "nope"])).toMatchObject({
    code: 1,
    err: expect.stringContaining('No fact has the ID "nope"'),
  })
  const refused = await run(["facts", "add", "Run DB_PASSWORD=pw-test-4471 npm test"])
  expect(refused).toMatchObject({ code: 1, err: expect.stringContaining("secret") })
  expect(refused.err + refused.out).not.toContain("pw-test-4471")
})
