import { describe, expect, test } from "bun:test"
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { Client } from "@tenure/client"
import { CODEGEN_DETOUR, PYTEST_DETOUR, PYTEST_FACT } from "../../core/test/fact-calls"
import { freshPostgres, noPostgres, sharedPostgres } from "../../core/test/postgres/server"
import { Self } from "../src/self"
import { event, type Sent, type Served, serve, type User } from "./fleet"
import { until, users } from "./user"

const user = users()
const PROPOSED = "Run `make proto` before `go test`, which needs the generated code."
const TOKENS = { input: 500, cache_read: 0, cache_write: 0, output: 50 }

async function startTeam(url?: string) {
  const operator = user()
  const env = { TE_DATABASE_URL: url ?? (await freshPostgres()) }
  return { operator, env, node: await serve(operator, env) }
}

/** A machine with a checkout of the same project as every other, at a path of its own. */
async function startMember(node: Served, name: string, role: "reporter" | "member" = "reporter", secret?: string) {
  const self = user()
  for (const args of [["init"], ["remote", "add", "origin", "https://example.com/shop.git"]])
    execFileSync("git", args, { cwd: self.project, stdio: "pipe" })
  const token = secret ?? (await node.client.token.create({ name, role })).token
  const env = { TE_URL: node.url, TE_TOKEN: token }
  return { self, env, ...(await serve(self, env)), token }
}

const finished = ({ project }: User, session: string, calls: typeof PYTEST_DETOUR) => [
  event(session, project, "prompt", { model: "mock/paid" }),
  ...calls.flatMap(({ input, output, exit }, index) => [
    event(session, project, "tool.start", { call: `c${index}`, tool: "bash", input: { command: input } }),
    event(session, project, "tool.end", { call: `c${index}`, output, exit }),
  ]),
  event(session, project, "end", { reason: "run" }),
]
const claim = (client: Client, directory: string, wait_ms = 0) =>
  client.work.claim({ host: "opencode", directory, kinds: ["side_call"], wait_ms })
const handovers = (node: Served, session: string) =>
  until(async () => {
    const found = await node.client.handover.list({ session })
    return found.length > 0 ? found : undefined
  })
const system = async (member: Awaited<ReturnType<typeof startMember>>) =>
  (await member.client.plan.next({ host: "claude", session: crypto.randomUUID(), directory: member.self.project }))
    .system ?? ""

describe.skipIf(noPostgres)("a team", () => {
  test("learns from one machine, and gives the fact to another, offline too", async () => {
    const { node } = await startTeam()
    const [runner, laptop] = [await startMember(node, "ci"), await startMember(node, "laptop", "member")]
    await runner.client.event.send({ events: finished(runner.self, "s1", PYTEST_DETOUR) })
    expect(await handovers(node, "s1")).toMatchObject([{ end_reason: "run", events: 6, project: "example.com/shop" }])
    await until(async () => (await system(laptop)).includes(PYTEST_FACT))

    const added = await laptop.self.json(["facts", "add", "Deploy with make ship."])
    expect(await runner.self.json(["facts"])).toMatchObject([{ text: added.text }, { text: PYTEST_FACT }])
    expect((await runner.self.run(["facts", "forget", added.id])).err).toContain("role reporter")
    await laptop.self.json(["facts", "forget", added.id])
    expect(await runner.self.json(["facts"])).toHaveLength(1)
    expect(await laptop.self.json(["sessions", "--team"])).toMatchObject([{ id: "s1", owner: "ci" }])

    await node.kill()
    expect(await system(laptop)).toContain(PYTEST_FACT)
  })

  test("keeps apart what has no remote and the same path on two machines", async () => {
    const { node } = await startTeam()
    const [first, second] = [await startMember(node, "ci", "member"), await startMember(node, "other")]
    const twin = await startMember(node, "ci", "member", first.token)
    const where = user()
    const directory = where.project
    const texts = async (client: Client) => (await client.fact.list({ directory })).map(({ text }) => text)
    await first.client.event.send({ events: finished(where, "s1", PYTEST_DETOUR) })
    await until(async () => (await texts(first.client)).includes(PYTEST_FACT))
    const added = await first.client.fact.add({ directory, text: "Deploy with make ship." })
    expect(await texts(first.client)).toEqual([added.text, PYTEST_FACT])
    await first.client.fact.forget({ id: added.id })
    expect(await texts(first.client)).toEqual([PYTEST_FACT])
    for (const client of [second.client, twin.client, node.client, node.as(second.token)])
      expect(await texts(client)).toEqual([])

    // A script that posts straight to the team has only its token to go by.
    await node
      .as(second.token)
      .event.send({ events: [event("s2", directory, "step.end"), ...finished(where, "s2", PYTEST_DETOUR)] })
    await until(async () => (await texts(node.as(second.token))).includes(PYTEST_FACT))
    expect(await texts(node.as(first.token))).toEqual([])

    await first.client.event.send({
      events: [event("s3", directory, "step.end"), event("s4", first.self.project, "step.end")],
    })
    await first.client.team.flush()
    for (const folder of [directory, first.self.project])
      expect((await first.self.json(["report", "--team", "--project", folder])).total.requests).toBe(1)
  })

  test("gets again what its database lost in a restore, once, and nothing from before the machine joined", async () => {
    const postgres = await sharedPostgres()
    const { node, operator, env } = await startTeam(await postgres.database())
    const self = user()
    await (await self.connect()).client.event.send({ events: [event("private", self.project, "step.end")] })
    const { token } = await node.client.token.create({ name: "laptop", role: "reporter" })
    await node.kill()
    const copyOf = async (url: string) => {
      const copy = new URL(url)
      const from = copy.pathname.slice(1)
      copy.pathname += `_${crypto.randomUUID().slice(0, 8)}`
      await postgres.query(`CREATE DATABASE ${copy.pathname.slice(1)} TEMPLATE ${from}`)
      return { TE_DATABASE_URL: copy.href }
    }
    const beforeJoining = await copyOf(env.TE_DATABASE_URL)
    const { client } = await serve(self, { TE_URL: node.url, TE_TOKEN: token })
    const work = async (database: object, session?: string) => {
      const running = await serve(operator, database)
      if (session) await client.event.send({ events: [event(session, self.project, "step.end")] })
      expect(await client.team.flush()).toEqual({ url: node.url, unsent_events: 0 })
      const sessions = await running.client.session.list()
      await running.kill()
      return Object.fromEntries(sessions.map(({ id, tokens }) => [id, tokens.input]))
    }
    await work(env, "early")
    const midway = await copyOf(env.TE_DATABASE_URL)
    await work(env, "early")
    expect(await work(env, "late")).toEqual({ early: 200, late: 100 })
    for (const backup of [midway, beforeJoining]) expect(await work(backup)).toEqual({ early: 200, late: 100 })
  })

  test("erases all that a machine forgets before the command ends, or says that it has not", async () => {
    const { node } = await startTeam()
    const [{ client, self }, admin] = [await startMember(node, "laptop"), user()]
    const many = Array.from({ length: 45 }, (_, index) => event(`s${index}`, self.project, "prompt"))
    await client.event.send({ events: [...many, ...["a", "b"].map((id) => event(id, self.root, "prompt"))] })
    await client.team.flush()
    expect((await self.run(["forget", "--project", "."])).out).toContain("is erased there too")
    expect((await self.run(["forget", "a", "--team"])).err).toContain("role reporter")
    const { token } = await node.client.token.create({ name: "lead", role: "admin" })
    await admin.json(["forget", "a", "--team"], { TE_URL: node.url, TE_TOKEN: token })
    expect(await node.client.session.list()).toMatchObject([{ id: "b" }])
    await node.kill()
    expect((await self.run(["forget", "b"])).out).toContain("not erased yet")
  })

  test("is joined by a hook alone, though a service was running", async () => {
    const { node } = await startTeam()
    const { token } = await node.client.token.create({ name: "ci", role: "reporter" })
    const self = user()
    await self.connect()
    const payload = { hook_event_name: "UserPromptSubmit", session_id: "s1", cwd: self.project, prompt: "go on" }
    await Bun.spawn([...Self.target().command, "hook", "claude"], {
      env: { ...self.env, TE_URL: node.url, TE_TOKEN: token },
      stdin: new Blob([JSON.stringify(payload)]),
      stdout: "ignore",
    }).exited
    await until(async () => (await node.client.session.list()).length > 0)
    expect(await node.client.session.list()).toMatchObject([{ id: "s1", owner: "ci", turns: 1 }])
  })

  test("runs a second node from the same home, with the same token", async () => {
    const { node, operator, env } = await startTeam()
    const probe = Bun.serve({ port: 0, hostname: "127.0.0.1", fetch: () => new Response() })
    const port = String(probe.port)
    await probe.stop(true)
    const second = await serve({ ...operator, home: join(operator.home, `node-${port}`) }, env, ["--port", port])
    try {
      await second.as(node.token).event.send({ events: finished(operator, "s1", []) })
      expect(await handovers(node, "s1")).toMatchObject([{ events: 2 }])
      expect((await operator.run(["serve", "--port", port], env)).err).toContain("runs already")
    } finally {
      await second.kill()
    }
  })

  test("makes no token in a store that is not the one named", async () => {
    const { node, env } = await startTeam()
    const { self } = await startMember(node, "laptop")
    expect((await self.run(["token", "create", "ci"], env)).err).toContain("does not use it")
  })

  test("has its side call made once, by the session's own machine, and books it in both places", async () => {
    const { node } = await startTeam()
    const [own, other] = [await startMember(node, "own"), await startMember(node, "other")]
    const { project } = own.self
    await own.client.event.send({ events: finished(own.self, "s1", CODEGEN_DETOUR) })
    await until(async () => (await node.client.sideCall.list()).length > 0)
    await other.client.team.flush()
    for (const client of [other.client, node.as(other.token), node.client])
      expect((await claim(client, project)).work).toEqual([])

    const claims = await until(async () => {
      const work = (await Promise.all([1, 2, 3].map(() => claim(own.client, project, 500)))).flatMap((one) => one.work)
      return work.length > 0 ? work : undefined
    })
    expect(claims).toMatchObject([{ model: "mock/paid", prompt: expect.stringContaining("make proto") }])
    const result = { kind: "side_call", id: claims[0]!.id, tokens: TOKENS, cost: 0.01 }
    expect(
      await node
        .as(other.token)
        .work.finish({ ...result, text: "forged" })
        .catch(String),
    ).toContain("No side call")
    await own.client.work.finish({ ...result, text: JSON.stringify({ facts: [{ case: 1, text: PROPOSED }] }) })
    await until(async () => (await system(other)).includes(PROPOSED))
    expect(await node.client.sideCall.list()).toMatchObject([{ purpose: "proposer", state: "answered", cost: 0.01 }])
    expect(await own.client.sideCall.list()).toMatchObject([{ purpose: "team", cost: 0.01 }])
    expect((await claim(own.client, project)).work).toEqual([])
    await until(async () => !(await claim(own.client, project)).expected)
  })

  test("heeds a member's switch, and learns the cost of its own side calls but not their text", async () => {
    const { node, env } = await startTeam()
    const { client, self } = await startMember(node, "laptop")
    await client.event.send({ events: [event("s0", self.project, "prompt")] })
    const { id } = await client.sideCall.ask({ host: "opencode", session: "s0", prompt: "private", wait: false })
    await claim(client, self.project)
    await client.work.finish({ kind: "side_call", id, text: "private", tokens: TOKENS, cost: 0.02 })
    await client.setting.change({ key: "side_calls", value: "off" })
    await client.event.send({ events: finished(self, "s1", CODEGEN_DETOUR) })
    await until(async () => (await client.team.flush()) && (await node.client.sideCall.list()).length === 2)
    expect(await node.client.sideCall.list({ session: "s0" })).toMatchObject([{ id, cost: 0.02 }])
    expect(await node.client.sideCall.list({ session: "s1" })).toMatchObject([{ failure: "skipped" }])
    const rows = await (await sharedPostgres()).query("SELECT prompt, text FROM side_call", env.TE_DATABASE_URL)
    expect(JSON.stringify(rows)).not.toContain("private")
  })

  test("gets all that a machine kept while offline, across its restart, as one hand-over", async () => {
    const { node, operator, env } = await startTeam()
    const member = await startMember(node, "laptop")
    await node.kill()
    const at = Date.now() - 3_600_000
    const events = Array.from({ length: 2000 }, () => event("s1", member.self.project, "step.end", { at }))
    await member.client.event.send({ events })
    expect((await member.self.run(["team"])).err).toMatch(/cannot be reached.*2,000 events/)
    expect((await member.client.service.status()).problems).toEqual([expect.stringContaining("cannot be reached")])

    await member.kill()
    await serve(member.self)
    const back = await serve(operator, env)
    expect(await handovers(back, "s1")).toMatchObject([{ end_reason: "idle", events: 2000 }])
    expect(await back.client.session.list()).toMatchObject([{ tokens: { input: 200_000 } }])
  })

  test("does not take its own outage for a machine's silence", async () => {
    const { node, operator, env } = await startTeam()
    const { token } = await node.client.token.create({ name: "ci", role: "reporter" })
    const directory = operator.project
    const forward = (events: Sent[]) =>
      node.as(token).team.forward({
        machine: "m",
        events,
        more: false,
        places: [],
        closed: [],
        calls: [],
        savings: [],
        forgotten: [],
      })
    await forward([event("busy", directory, "prompt")])
    await node.client.event.send({ events: [event("quiet", directory, "prompt")] })
    await node.kill()
    // An hour passes.
    const postgres = await sharedPostgres()
    await postgres.query("UPDATE machine SET heard_at = heard_at - 3600000", env.TE_DATABASE_URL)
    const aged = `jsonb_set(activity::jsonb, '{active_at}', to_jsonb(active_at - 3600000))::text`
    await postgres.query(`UPDATE session SET activity = ${aged}, due_at = length(id)`, env.TE_DATABASE_URL)

    const back = await serve(operator, env)
    await handovers(back, "quiet")
    await forward([event("busy", directory, "step.end"), event("busy", directory, "end", { reason: "run" })])
    expect(await handovers(back, "busy")).toMatchObject([{ end_reason: "run", events: 3 }])
  })

  test("hands a vanished runner over in mid-call, while a live one's call holds, whatever their pids", async () => {
    const { node } = await startTeam()
    const [gone, busy] = [await startMember(node, "gone"), await startMember(node, "busy")]
    const fields = { call: "c", tool: "bash", input: {}, quiet_ms: 10_000 }
    await busy.client.event.send({
      events: [
        event("busy", busy.self.project, "tool.start", {
          ...fields,
          quiet_ms: 120_000,
          at: Date.now() - 200_000,
          pid: process.pid,
        }),
      ],
    })
    await gone.client.event.send({
      events: [event("gone", gone.self.project, "tool.start", { ...fields, pid: gone.pid })],
    })
    for (const { client } of [gone, busy]) await client.team.flush()
    await gone.kill()
    expect(await handovers(node, "gone")).toMatchObject([{ end_reason: "idle", events: 1 }])
    expect(await node.client.handover.list({ session: "busy" })).toEqual([])

    await busy.client.handover.now({ host: "opencode", session: "busy" })
    expect(await handovers(node, "busy")).toMatchObject([{ end_reason: "manual", events: 1 }])
  })

  test("refuses another token's session without holding up the rest, and erases what its owner forgets", async () => {
    const { node } = await startTeam()
    const [first, second] = [await startMember(node, "first"), await startMember(node, "second")]
    await first.client.event.send({ events: [event("same", first.self.project, "prompt")] })
    await first.client.team.flush()
    await second.client.event.send({ events: ["same", "own"].map((id) => event(id, second.self.project, "prompt")) })
    expect(await second.client.team.flush()).toEqual({ url: node.url, unsent_events: 0 })
    expect(readFileSync(join(second.self.home, "rejected.jsonl"), "utf8")).toContain("belongs to another token")

    for (const session of ["same", "own"]) await second.client.history.forget({ session })
    await second.client.team.flush()
    expect(await node.client.session.list()).toMatchObject([{ id: "same", turns: 1 }])
  })

  test("is joined and left by command, and gets nothing from outside that time", async () => {
    const { operator, env, node } = await startTeam()
    const { token } = await operator.json(["token", "create", "laptop"], env)
    const self = user()
    const work = async (session: string) =>
      (await self.connect()).client.event.send({ events: [event(session, self.project, "prompt")] })
    const team = { TE_URL: node.url, TE_TOKEN: token }
    await work("before")
    expect((await self.run(["team", "join"], { ...team, TE_TOKEN: "wrong" })).err).toContain("token is wrong")
    expect((await self.run(["team", "join"], { ...team, TE_URL: "example.com" })).err).toContain("TE_URL must be")
    expect(await self.json(["team", "join"], team)).toEqual({ url: node.url, unsent_events: 0 })
    await work("during")
    expect(await self.json(["team", "leave"])).toEqual({ left: true })
    await work("between")
    // The variables alone do it too, though a service is running.
    await self.json(["status"], team)
    await work("again")
    await self.json(["team"])
    expect((await node.client.session.list()).map(({ id }) => id).sort()).toEqual(["again", "during"])

    await operator.json(["token", "revoke", "laptop"], env)
    await work("revoked")
    expect((await self.run(["team"])).err).toMatch(/is revoked.*1 event/)
  })

  test("shares settings and tokens between its nodes", async () => {
    const { node, env } = await startTeam()
    const second = await serve(user(), env)
    await node.client.setting.change({ key: "paid_model", value: "acme/small" })
    await until(async () => (await second.client.sideCall.model({ host: "opencode" })).model === "acme/small")
    const { token } = await node.client.token.create({ name: "ci", role: "reporter" })
    await second.as(token).session.list()
    await node.client.token.revoke({ name: "ci" })
    expect(await second.as(token).session.list().catch(String)).toContain("revoked")
  })

  test("starts from a moved store, whose live session goes on", async () => {
    const self = user()
    const { client } = await self.connect()
    await client.setting.change({ key: "paid_model", value: "acme/small" })
    await client.event.send({
      events: [
        ...finished(self, "done", PYTEST_DETOUR),
        event("live", self.project, "step.end", { cost: 0.5, at: Date.now() - 1000 }),
      ],
    })
    await until(async () => (await client.fact.list()).length > 0)
    const views = (from: Client) =>
      Promise.all([
        from.session.list(),
        from.handover.list(),
        from.fact.list(),
        from.setting.resolve({}),
        from.report.get(),
      ])
    const before = await views(client)

    const env = { TE_DATABASE_URL: await freshPostgres() }
    expect((await self.json(["team", "move", "--owner", "laptop"], env)).rows).toMatchObject({ session: 2, event: 7 })
    expect((await self.run(["team", "move"], env)).err).toContain("in use already")
    const node = await serve(user(), env)
    // The project has no remote, so at the team it bears its machine's name, and its fact the ID that goes with that.
    const [moved] = await node.client.fact.list()
    expect(moved!.project).toMatch(/^machine-.{8}:/)
    const renamed = JSON.parse(JSON.stringify(before), (key, value) =>
      key === "project" && value === self.project ? moved!.project : value === before[2][0]!.id ? moved!.id : value,
    )
    expect(await views(node.client)).toMatchObject(renamed)

    const { token } = await node.client.token.create({ name: "laptop", role: "reporter" })
    const member = await serve(self, { TE_URL: node.url, TE_TOKEN: token })
    await member.client.event.send({ events: [event("live", self.project, "end", { reason: "exit" })] })
    expect(await handovers(node, "live")).toMatchObject([{ id: 2, events: 2 }])
    expect(await self.json(["facts"])).toMatchObject([{ id: moved!.id, text: PYTEST_FACT }])
  })

  test("names what is wrong with its database, and never the password", async () => {
    const self = user()
    const refusal = async (url: string) => (await self.run(["serve"], { TE_DATABASE_URL: url })).err
    const postgres = await sharedPostgres()
    const url = await postgres.database()
    expect(await refusal("mysql://db")).toContain("must start with postgres://")
    const missing = await refusal(`${url.replace("tenure@", "tenure:pw-4471@")}_missing`)
    expect(missing).toContain("does not exist")
    expect(missing).not.toContain("pw-4471")
    for (const password of ["4471/pw", "4471#pw", "4471?pw", "pw/4471"]) {
      const spilled = await refusal(url.replace("tenure@", `tenure:${password}@`))
      expect(spilled).toContain("Percent-encode")
      expect(spilled).not.toContain("4471")
    }

    await (await serve(self, { TE_DATABASE_URL: url })).kill()
    await postgres.query("INSERT INTO migration (migration_id, name) VALUES (999, 'future')", url)
    expect(await refusal(url)).toMatch(/format 999.*upgrade Tenure/)
  })
})

test("a service answers to other names only when told to", async () => {
  const self = user()
  const { url } = await serve(self, {}, ["--host", "127.0.0.1", "--name", "Tenure.example.com"])
  const status = async (host: string) => (await fetch(`${url}/health`, { headers: { host } })).status
  expect(await Promise.all(["tenure.example.com:443", "other.example.com", "192.0.2.1"].map(status))).toEqual([
    200, 403, 403,
  ])
})

test("a machine with a bad TE_URL still serves its agents, and says what is wrong", async () => {
  const { problems } = await user().json(["status"], { TE_URL: "https://tenure.example.com" })
  expect(problems).toEqual([expect.stringContaining("TE_TOKEN must be")])
})
