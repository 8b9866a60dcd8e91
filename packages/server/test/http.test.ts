import { afterEach, beforeEach, describe, expect, test } from "bun:test"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { ApiError } from "@tenure/protocol/api-error"
import { Effect } from "effect"
import { FetchHttpClient } from "effect/http"
import { makeClient } from "../../client/src/generated-effect/client"
import { Tenure } from "../../sdk/src/tenure"
import { Body } from "../src/body"

let home: string
let tenure: Tenure.Instance
beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), "tenure-http-"))
  tenure = await Tenure.start({ home })
})
afterEach(async () => {
  await tenure.close()
  rmSync(home, { recursive: true })
})

const prompt = (id: string, fields = {}) => ({
  id,
  host: "any",
  session: "s1",
  directory: home,
  type: "prompt" as const,
  text: "hi",
  ...fields,
})
const batch = (...events: object[]) => JSON.stringify({ events })

const call = (path: string, init: RequestInit = {}) =>
  fetch(`${tenure.url}${path}`, {
    ...init,
    headers: {
      authorization: `Bearer ${tenure.token}`,
      "content-type": "application/json",
      ...(init.headers as object),
    },
  })
const post = (body: RequestInit["body"], headers = {}) => call("/api/event", { method: "POST", body, headers })

describe("a refused request names the cause and stores nothing", () => {
  const huge = () => batch(prompt("a", { text: "x".repeat(Body.MAX_BYTES) }))
  test.each([
    ["no token", () => post(batch(prompt("a")), { authorization: "" }), 401, "no bearer token"],
    ["a wrong token", () => post(batch(prompt("a")), { authorization: "Bearer guess" }), 401, "token is wrong"],
    ["a foreign Host header", () => post(batch(prompt("a")), { host: "rebound.example" }), 403, "Host header"],
    ["broken JSON", () => post('{"events": ['), 400, "valid JSON"],
    [
      "one bad event among good ones",
      () => post(batch(prompt("a"), prompt("b", { session: undefined }))),
      400,
      "session",
    ],
    ["an unknown type", () => post(batch(prompt("a", { type: "promp" }))), 400, "step.end"],
    [
      "negative tokens",
      () => post(batch(prompt("a", { type: "step.end", tokens: { input: -1, output: 0 } }))),
      400,
      "input",
    ],
    [
      "tokens that would overflow a sum",
      () => post(batch(prompt("a", { type: "step.end", tokens: { input: 1e12, output: 0 } }))),
      400,
      "tokens of each kind",
    ],
    [
      "a cost that would overflow a sum",
      () => post(batch(prompt("a", { type: "step.end", tokens: { input: 1, output: 0 }, cost: 1e300 }))),
      400,
      "cost",
    ],
    ["half a character in a name", () => post(batch(prompt("a", { session: "s\ud800" }))), 400, "well-formed"],
    ["a reused ID", () => post(batch(prompt("a"), prompt("a", { text: "other" }))), 409, "is taken"],
    ["an oversized body", () => post(huge()), 413, "16 MiB"],
    [
      "an oversized body in chunks",
      () => post(new Blob([huge()]).stream().pipeThrough(new TransformStream())),
      413,
      "16 MiB",
    ],
    [
      "too many events",
      () => post(batch(...Array.from({ length: 10_001 }, (_, index) => prompt(`e${index}`)))),
      400,
      "10000",
    ],
    ["another content type", () => post(batch(prompt("a")), { "content-type": "text/plain" }), 415, "content-type"],
    ["a bad query", () => call("/api/session?limit=many"), 400, "limit"],
    ["an unknown endpoint", () => call("/api/events"), 404, "openapi.json"],
  ])("%s", async (_, send, status, cause) => {
    const response = await send()
    const text = await response.text()
    expect([response.status, text]).toEqual([status, expect.stringContaining(cause)])
    expect(text.length).toBeLessThan(1000)
    expect(await tenure.client.session.list()).toEqual([])
  })
})

test("a body with a BOM, or sent in chunks, reads as a plain one", async () => {
  expect((await post(`\uFEFF${batch(prompt("a"))}\r\n`)).status).toBe(200)
  expect((await post(new Blob([batch(prompt("b"))]).stream().pipeThrough(new TransformStream()))).status).toBe(200)
  expect(await tenure.client.session.list()).toMatchObject([{ turns: 2 }])
})

test("a tool input nested without end is cut, and its call still counts", async () => {
  const body = batch(prompt("a", { type: "tool.start", call: "c", tool: "t", input: "@" }))
  expect((await post(body.replace('"@"', "[".repeat(200_000) + "]".repeat(200_000)))).status).toBe(200)
  expect(await tenure.client.session.list()).toMatchObject([{ calls: 1 }])
})

test("the Effect client decodes answers and typed errors", async () => {
  const ask = Effect.flatMap(makeClient(tenure), (client) =>
    Effect.flip(client.handover.now({ payload: { host: "any", session: "nobody" } })),
  )
  expect(await Effect.runPromise(Effect.provide(ask, FetchHttpClient.layer))).toBeInstanceOf(ApiError.NotFound)
})

test("the stream opens at once, gives each hand-over, and resumes after an ID", async () => {
  const silent = await call("/api/handover/stream")
  expect(silent.headers.get("content-type")).toContain("text/event-stream")
  await silent.body!.cancel()

  const stream = tenure.client.handover.stream()
  const first = stream.next()
  for (const session of ["s1", "s2"]) {
    await tenure.client.event.send({ events: [prompt(session, { session })] })
    await tenure.client.handover.now({ host: "any", session })
  }
  const { id, session } = (await first).value
  expect([session, (await stream.next()).value.session]).toEqual(["s1", "s2"])
  await stream.return(undefined)

  let text = ""
  for await (const chunk of (await call("/api/handover/stream", { headers: { "last-event-id": String(id) } })).body!) {
    if ((text += Buffer.from(chunk).toString()).includes("data:")) break
  }
  expect(text).toContain('"session":"s2"')
  expect(text).not.toContain('"session":"s1"')
})

test("a side call waits for the runner that holds a claim open", async () => {
  const { client } = tenure
  await client.event.send({ events: [prompt("a")] })
  const claimed = client.work.claim({ host: "any", directory: home, kinds: ["side_call"], wait_ms: 60_000 })
  await client.sideCall.ask({ id: "q", host: "any", session: "s1", prompt: "ping", wait: false })
  expect((await claimed).work).toMatchObject([{ id: "q", prompt: "ping" }])
  const answer = client.sideCall.ask({ id: "q", host: "any", session: "s1", prompt: "ping" })
  await client.work.finish({ kind: "side_call", id: "q", text: "pong" })
  expect(await answer).toMatchObject({ state: "answered", text: "pong", estimated: true })
})

test("the OpenAPI document needs no token, and holds none", async () => {
  const text = await (await fetch(`${tenure.url}/openapi.json`)).text()
  expect(Object.keys(JSON.parse(text).paths)).toContain("/api/handover/stream")
  expect(text).not.toContain(tenure.token)
})
