import { expect, test } from "bun:test"
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Connect } from "@tenure/client/link/connect"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Version } from "@tenure/client/link/version"
import { Lock } from "@tenure/sdk/daemon/lock"
import { until, users } from "./user"

const user = users()

/** Holds the lock and answers as a service of another release would. */
function otherRelease(home: string, version: string) {
  const lock = Lock.attempt(home)!
  const other = { stops: 0, end: () => [server.stop(true), lock.release()] }
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/api/health": Response.json({ service: "tenure", version, pid: process.pid }),
      "/api/stop": () => {
        if (other.stops++ === 0) setTimeout(other.end, 20)
        return new Response(null, { status: 204 })
      },
    },
  })
  writeFileSync(
    DaemonFile.path(home),
    JSON.stringify({ url: server.url.origin, token: "old", pid: process.pid, version }),
  )
  return other
}

test("a command starts the service, whose port and token survive a restart", async () => {
  const { home, json } = user()
  await json(["status"])
  const first = DaemonFile.read(home)!
  if (process.platform !== "win32") expect(statSync(DaemonFile.path(home)).mode & 0o777).toBe(0o600)
  expect(await json(["stop"])).toEqual({ stopped: true })
  expect(await json(["stop"])).toEqual({ stopped: false })
  await json(["status"])
  expect(DaemonFile.read(home)).toMatchObject({ url: first.url, token: first.token })
  expect(DaemonFile.read(home)!.pid).not.toBe(first.pid)
})

test("`serve` takes over from a service started on demand, but not from another `serve`", async () => {
  const { home, connect, spawn, run } = user()
  await connect()
  const foreground = spawn(["serve"])
  await until(() => DaemonFile.read(home)?.pid === foreground.pid)
  expect(await run(["serve"])).toMatchObject({ code: 1, err: expect.stringContaining("runs already") })
  await run(["stop"])
  expect(await foreground.exited).toBe(0)
})

test("an older service is replaced once, and a newer one is left alone", async () => {
  const { home, run } = user()
  const newer = otherRelease(home, "999.0.0")
  expect((await run(["serve", "--background"])).code).toBe(0)
  expect(newer.stops).toBe(0)
  newer.end()

  otherRelease(home, "0.0.1")
  const callers = await Promise.all([1, 2, 3].map(() => run(["status", "--json"])))
  const { pid } = DaemonFile.read(home)!
  expect(callers.map(({ out }) => JSON.parse(out).service)).toEqual(
    callers.map(() => expect.objectContaining({ pid, version: Version.current })),
  )
})

test("a stranger on the port and a stale file: the service moves, with a new token, and ends nobody", async () => {
  const { home, connect, run, json } = user()
  const { info } = await connect()
  await run(["stop"])
  const stranger = Bun.serve({
    hostname: "127.0.0.1",
    port: new URL(info.url).port,
    fetch: () => new Response("hello"),
  })
  writeFileSync(DaemonFile.path(home), JSON.stringify({ ...info, pid: process.pid }))
  try {
    expect((await json(["status"])).service.url).not.toBe(info.url)
    expect(DaemonFile.read(home)!.token).not.toBe(info.token)
    await run(["stop"])
    expect(await run(["serve", "--port", String(stranger.port)])).toMatchObject({
      code: 1,
      err: expect.stringContaining("Cannot listen"),
    })
    expect(await (await fetch(stranger.url)).text()).toBe("hello")
  } finally {
    await stranger.stop(true)
  }
})

test("an unused service ends by itself, but only once nothing is pending", async () => {
  const { home, project, connect } = user()
  const { client, info } = await connect()
  await client.event.send({
    events: [{ id: "1", host: "any", session: "s", directory: project, type: "prompt", text: "" }],
  })
  await client.setting.change({ key: "idle_exit_ms", value: "1" })
  await Bun.sleep(2500)
  expect((await Connect.running(home, 30_000))?.info.pid).toBe(info.pid)
  await client.handover.now({ host: "any", session: "s" })
  await until(() => !existsSync(DaemonFile.path(home)))
})

test.each(["daemon.json", "."])(
  "a service ends when %s is deleted from its home, and the next takes over",
  async (path) => {
    const { home, spawn, json } = user()
    const first = spawn(["serve"])
    await until(() => DaemonFile.read(home))
    rmSync(join(home, path), { recursive: true })
    expect(await first.exited).toBe(0)
    expect(await json(["sessions"])).toEqual([])
  },
)

test("a service that cannot start tells the command why", async () => {
  const { home, run } = user()
  mkdirSync(home)
  writeFileSync(join(home, "tenure.db"), "not a database, and long enough to be taken for one. ".repeat(100))
  expect(await run(["sessions", "--json"])).toEqual({
    code: 1,
    out: "",
    err: expect.stringMatching(/damaged.*tenure restore/),
  })
  expect(await run(["doctor"])).toMatchObject({ code: 1, out: expect.stringMatching(/FAIL +service.*damaged/) })
})
