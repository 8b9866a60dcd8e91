import { afterEach, beforeEach, expect, test } from "bun:test"
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Api } from "@tenure/protocol/api"
import { OpenApi } from "effect/http-api"
import { createClient } from "../../client/src/generated/client"
import { Tenure } from "../../sdk/src/tenure"

let home: string
let tenure: Tenure.Instance
beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), "tenure-tokens-"))
  tenure = await Tenure.start({ home })
})
afterEach(async () => {
  await tenure.close()
  rmSync(home, { recursive: true })
})

const PRIVATE = "the plan for the merger"
const ref = { host: "any", session: "s1" }
const prompt = (id: string, text = PRIVATE) => ({ ...ref, id, directory: "shop", type: "prompt" as const, text })
const claim = { host: "any", directory: "shop", kinds: ["side_call"], wait_ms: 0 }

async function issue(name: string, role: "reporter" | "member" | "admin" = "reporter") {
  const { token } = await tenure.client.token.create({ name, role })
  return { secret: token, ...createClient({ url: tenure.url, token }) }
}

const endpoints = Object.entries(OpenApi.fromApi(Api).paths).flatMap(([path, methods]) =>
  Object.keys(methods).map((method) => ({ method: method.toUpperCase(), path })),
)

/** Calls every endpoint there is, and gives the answers of those that the token may use. */
async function tryAll(token: string) {
  const answers = new Map<string, string>()
  for (const { method, path } of endpoints) {
    const response = await fetch(`${tenure.url}${path}?host=any&session=s1`, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: method === "GET" ? undefined : "{}",
    })
    // A stream never ends, and holds what the list does.
    const text = path.endsWith("/stream") ? String(await response.body!.cancel()) : await response.text()
    if (response.status !== 403) answers.set(`${method} ${path}`, text)
  }
  return answers
}

test("a reporter can change nothing but its own sessions, and read no one's prompt", async () => {
  const [author, other] = [await issue("author"), await issue("other")]
  await author.event.send({ events: [prompt("1")] })
  await tenure.client.sideCall.ask({ ...ref, prompt: PRIVATE, wait: false })
  await tenure.client.handover.now(ref)

  const answers = await tryAll(other.secret)
  expect([...answers.keys()].filter((name) => !name.startsWith("GET")).sort()).toEqual([
    "POST /api/event",
    "POST /api/team/journal",
    "POST /api/work/claim",
    "POST /api/work/result",
  ])
  expect(answers.get("GET /api/session")).toContain('"owner":"author"')
  expect([...answers.values()].join()).not.toContain(PRIVATE)
  expect((await other.work.claim(claim)).work).toEqual([])
  for (const event of [prompt("2"), { ...prompt("3"), session: "own", parent: "s1" }])
    expect(await other.event.send({ events: [event] }).catch(String)).toContain("belongs to another token")
  expect((await author.work.claim(claim)).work).toMatchObject([{ prompt: PRIVATE }])
})

test("a reporter sees the live sessions, but no problem, which may quote an answer", async () => {
  const [author, other] = [await issue("author"), await issue("other")]
  await author.event.send({ events: [prompt("1")] })
  const { id } = await tenure.client.sideCall.ask({ ...ref, prompt: "why", wait: false })
  await author.work.claim(claim)
  await author.work.finish({ kind: "side_call", id, error: PRIVATE })
  expect((await tenure.client.service.status()).problems.join()).toContain(PRIVATE)
  expect(await other.service.status()).toMatchObject({ live: [{ id: "s1" }], problems: [] })
})

test.each([-3_600_000, 3_600_000])("a machine whose clock is off by %d ms is timed by the team's", async (offMs) => {
  const runner = await issue("runner")
  const sent_at = Date.now() + offMs
  const nothing = { places: [], closed: [], calls: [], savings: [], forgotten: [], more: false }
  const batch = { ...nothing, machine: "m", sent_at, events: [{ ...prompt("1"), at: sent_at - 60_000 }] }
  const { lag_ms } = await runner.team.forward(batch)
  // A retry is the same event, however the lag is measured then.
  expect(await runner.team.forward({ ...batch, sent_at: sent_at - 20_000, lag_ms })).toMatchObject({ rejected: [] })
  const [live] = (await tenure.client.service.status()).live
  expect(live).toMatchObject({ turns: 1, handover_at: sent_at + lag_ms! + 540_000 })
  expect(Math.abs(lag_ms! + offMs)).toBeLessThan(60_000)
})

test("a member also edits facts, and only an admin changes settings or tokens", async () => {
  const [reporter, member, admin] = [await issue("ci"), await issue("laptop", "member"), await issue("lead", "admin")]
  const more = new Set((await tryAll(member.secret)).keys()).difference(new Set((await tryAll(reporter.secret)).keys()))
  expect(more).toEqual(new Set(["POST /api/fact", "POST /api/fact/forget", "POST /api/fact/restore"]))
  expect(await admin.setting.change({ key: "shadow", value: "on" })).toMatchObject({ value: true })
  expect(await admin.token.list()).toHaveLength(3)
})

test("a token is kept only as a hash, ends when revoked, and its successor has its sessions", async () => {
  const first = await issue("ci")
  await first.event.send({ events: [prompt("1", `I pasted ${first.secret} here`)] })
  for (const file of readdirSync(home).filter((name) => name.startsWith("tenure.db")))
    expect(readFileSync(join(home, file)).includes(first.secret)).toBe(false)
  expect(await issue("ci").catch(String)).toContain("revoke it first")

  await tenure.client.token.revoke({ name: "ci" })
  expect(await first.session.list().catch((error) => error)).toMatchObject({ status: 401 })
  const second = await issue("ci")
  expect(await first.session.list().catch((error) => error)).toMatchObject({ status: 401 })
  expect(await second.event.send({ events: [prompt("2")] })).toMatchObject({ stored: 1 })
})

test("each token has its own daily cap, and its pid is not looked for here", async () => {
  await tenure.client.setting.change({ key: "side_call_day_calls", value: "1" })
  const ended = Bun.spawnSync([process.execPath, "--version"]).pid
  for (const session of ["first", "second"]) {
    const runner = await issue(session)
    await runner.event.send({ events: [{ ...prompt(session), session, pid: ended, at: 1 }] })
    for (const _ of [1, 2]) await tenure.client.sideCall.ask({ ...ref, session, prompt: "why", wait: false })
    expect((await runner.work.claim(claim)).work).toHaveLength(1)
  }
  for await (const handover of tenure.client.handover.stream()) return expect(handover.end_reason).toBe("idle")
})
