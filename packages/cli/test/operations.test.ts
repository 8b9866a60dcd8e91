import { expect, test } from "bun:test"
import { readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { until, users } from "./user"

const user = users()
const prompt = (session: string, directory: string) => ({
  id: session,
  host: "any",
  session,
  directory,
  type: "prompt" as const,
  text: "a private thought",
})

test("a backup of a running service replaces a damaged store, which is kept", async () => {
  const { home, project, connect, run, json } = user()
  const { client } = await connect()
  await client.event.send({ events: [prompt("before", project)] })
  await client.sideCall.ask({ host: "any", session: "before", prompt: "hi", wait: false })
  const { file } = await json(["backup", "my backup.db"])
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600)
  expect((await run(["backup", file])).err).toContain("exists already")
  await client.event.send({ events: [prompt("after", project)] })
  await run(["stop"])
  writeFileSync(join(home, "tenure.db"), "damaged ".repeat(1000))

  const { replaced } = await json(["restore", file])
  expect(readFileSync(replaced, "utf8")).toStartWith("damaged")
  expect(await json(["sessions"])).toMatchObject([{ id: "before" }])
  const claim = { host: "any", directory: project, kinds: ["side_call"], wait_ms: 0 }
  expect((await (await connect()).client.work.claim(claim)).work).toEqual([])
})

test("a file that is no backup restores nothing", async () => {
  const { project, connect, run, json } = user()
  await (await connect()).client.event.send({ events: [prompt("kept", project)] })
  writeFileSync(join(project, "notes.txt"), "some notes ".repeat(100))
  writeFileSync(join(project, "empty.db"), "")
  expect((await run(["restore", "notes.txt"])).err).toContain("not a database")
  expect((await run(["restore", "empty.db"])).err).toContain("is empty")
  expect((await run(["restore", "."])).err).toContain("There is no file")
  expect((await run(["backup", "absent/copy.db"])).err).toContain("There is no folder")
  expect(await json(["sessions"])).toMatchObject([{ id: "kept" }])
})

test("health needs no token, and metrics count events and refusals", async () => {
  const { project, connect } = user()
  const { client, info } = await connect()
  await client.event.send({ events: [prompt("s1", project)] })
  expect((await fetch(`${info.url}/health`)).status).toBe(200)
  expect((await fetch(`${info.url}/metrics`)).status).toBe(401)
  await client.handover.now({ host: "any", session: "nobody" }).catch(() => {})
  expect((await client.service.metrics()).split("\n")).toEqual(
    expect.arrayContaining([
      "tenure_events_stored_total 1",
      "tenure_live_sessions 1",
      'tenure_request_seconds_count{endpoint="event.send"} 1',
      'tenure_request_failures_total{endpoint="handover.now"} 1',
    ]),
  )
})

test("traces reach a collector when one is named, with no prompt or token in them", async () => {
  let received = ""
  using collector = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: { "/v1/traces": async (request) => [(received += await request.text()), Response.json({})][1] as Response },
  })
  const { home, project, spawn, run } = user()
  spawn(["serve"], { TE_OTLP_URL: collector.url.href })
  const info = await until(() => DaemonFile.read(home))
  await DaemonFile.client(info).event.send({ events: [prompt("s1", project)] })
  await run(["stop"])
  await until(() => received.includes("Journal.admit"))
  expect(received).not.toContain("private thought")
  expect(received).not.toContain(info.token)
})
