import { expect, test } from "bun:test"
import { Spool } from "@tenure/client/link/spool"
import { users } from "./user"

const user = users()

test("config sets a value for the user or one project, and says where each came from", async () => {
  const { run, json } = user()
  await run(["config", "set", "paid_model", "mock/user"])
  expect(await json(["config", "set", "paid_model", "mock/here", "--project"])).toMatchObject({
    value: "mock/here",
    source: "project",
  })
  expect(await json(["config"], { TE_PAID_MODEL: "mock/env" })).toContainEqual(
    expect.objectContaining({ key: "paid_model", value: "mock/env", source: "environment" }),
  )
  await run(["config", "unset", "paid_model", "--project"])
  expect((await run(["config", "get", "paid_model"])).out).toBe("mock/user\n")
  expect(await run(["config", "set", "shadow", "maybe"])).toMatchObject({
    code: 1,
    err: expect.stringContaining("neither true nor false"),
  })
})

test("status, handover and sessions follow a session, and its text cannot act on the terminal", async () => {
  const { project, connect, run, json } = user()
  const { client } = await connect()
  const origin = { host: "opencode", session: "s1\u202e", directory: project, model: "mock/paid#high" }
  const tokens = { input: 1200, cache_read: 0, cache_write: 0, output: 80 }
  await client.event.send({ events: [{ ...origin, id: "1", type: "step.end", tokens, cost: 0.25 }] })
  expect((await run(["status"])).out).toMatch(/agents \$0\.25[^]*s1\\u202e +opencode.*in \d+m \d+s/)
  expect(await json(["handover"])).toMatchObject({ session: origin.session, end_reason: "manual", events: 1 })
  expect(await json(["sessions"])).toMatchObject([{ id: origin.session, state: "handed_over", tokens, cost: 0.25 }])
})

test("side-call prints the answer of the host's runner, inert", async () => {
  const { project, connect, run } = user()
  const { client } = await connect()
  await client.event.send({
    events: [{ id: "1", host: "any", session: "s1", directory: project, type: "prompt", text: "" }],
  })
  const claimed = client.work.claim({ host: "any", directory: project, kinds: ["side_call"], wait_ms: 60_000 })
  const asking = run(["side-call", "--session", "s1", "say", "hi"])
  const [call] = (await claimed).work
  expect(call).toMatchObject({ prompt: "say hi" })
  await client.work.finish({ kind: "side_call", id: call!.id, text: "hi\u001b[2J" })
  expect(await asking).toEqual({ code: 0, out: "hi\\u001b[2J\n", err: "" })
  expect((await run(["side-call", "--session", "s9", "hi"])).err).toContain('No session "s9"')
})

test("doctor reports a window that is no number, and events that were set aside", async () => {
  const { home, connect, run } = user()
  await connect()
  Spool.write(home, [{ id: "1" } as never])
  const { code, out } = await run(["doctor"], { TE_OPENCODE_QUIET_MS: "soon" })
  expect([code, out]).toEqual([1, expect.stringMatching(/TE_OPENCODE_QUIET_MS is "soon"[^]*1 event rejected/)])
  expect((await run(["doctor", "--clear"])).code).toBe(0)
})

test("with --json a usage error leaves standard output empty", async () => {
  expect(await user().run(["sessions", "--json", "--limit", "few"])).toMatchObject({ code: 1, out: "" })
})

test("a project's settings follow it when it gains a remote, until they are removed", async () => {
  const { project, run, json } = user()
  const git = (...args: string[]) => Bun.spawnSync(["git", ...args], { cwd: project })
  const sideCalls = async () => {
    await run(["stop"])
    return (await json(["config", "get", "side_calls"], path)).value
  }
  const path = { PATH: process.env.PATH }
  git("init")
  await run(["config", "set", "side_calls", "false", "--project"], path)
  git("remote", "add", "origin", "https://example.com/acme/shop.git")
  expect(await sideCalls()).toBe(false)
  await run(["config", "unset", "side_calls", "--project"], path)
  expect(await sideCalls()).toBe(true)
})
