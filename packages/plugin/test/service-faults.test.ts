// What the shim does when the service misbehaves, which a real one will not do on demand. The hooks are 1.x's.
import { expect, test } from "bun:test"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Launch } from "@tenure/client/link/launch"
import { Line } from "@tenure/client/link/line"
import { Outbox } from "@tenure/client/link/outbox"
import { Plans } from "@tenure/client/link/plans"
import { Spool } from "@tenure/client/link/spool"
import { Version } from "@tenure/client/link/version"
import type { Event } from "@tenure/schema/event"
import { Poll } from "../../hosts/src/rehearsal/poll"
import { Sandbox } from "../../hosts/src/rehearsal/sandbox"
import { Entry } from "../src/entry"
import type { ApiV1 } from "../src/v1/api"

type Answer = (path: string, body: { events?: Event.Info[]; wait_ms?: number }) => unknown

const never = (): Promise<never> => new Promise(() => {})

const healthy =
  (plan: object, expected = false): Answer =>
  (path, body) => {
    if (path === "/api/health") return { service: "tenure" }
    if (path === "/api/work/claim") return body.wait_ms ? never() : { work: [], expected }
    return path === "/api/plan" ? plan : {}
  }

function scene(answer: Answer) {
  const sandbox = Sandbox.create()
  const [home, started] = [sandbox.tenureHome, join(sandbox.root, "started")]
  const service = { answer, received: [] as Event.Info[] }
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const body = JSON.parse((await request.text()) || "{}")
      service.received.push(...(body.events ?? []))
      return Response.json(await service.answer(new URL(request.url).pathname, body))
    },
  })
  sandbox.defer(() => void server.stop(true))
  const info = { url: server.url.origin, token: "t", pid: process.pid, version: Version.current }
  sandbox.write(DaemonFile.path(home), JSON.stringify(info))
  const note = `require("node:fs").appendFileSync(${JSON.stringify(started)}, process.argv.slice(2).join(" "))`
  const target = { home, command: [process.execPath, sandbox.write("tenure.cjs", note)] }
  const client = { session: { get: async () => ({ data: {} }) } } as unknown as ApiV1.Client

  async function load(sessionID: string = crypto.randomUUID()) {
    const hooks = await Entry.create(target).server({ directory: sandbox.project, client })
    const info = { id: "m", sessionID, role: "user" }
    return {
      hooks,
      sessionID,
      exit: () => hooks.dispose!(undefined, undefined),
      /** One model request. Gives its system text. */
      async request() {
        const system = ["own"]
        await hooks["experimental.chat.messages.transform"]!({}, { messages: [{ info, parts: [] }] })
        await hooks["experimental.chat.system.transform"]!({ sessionID }, { system })
        return system
      },
    }
  }

  return {
    ...sandbox,
    service,
    load,
    started: () => (existsSync(started) ? readFileSync(started, "utf8") : ""),
    spooled: () => Spool.files(home).flatMap((file) => Bun.JSONL.parse(readFileSync(file, "utf8")) as Event.Info[]),
  }
}

/** A session that has ended with this text. On a loaded machine one may miss its first plan, and so go without. */
const briefed = (world: ReturnType<typeof scene>, text: string) =>
  Poll.until("a plan", async () => {
    const agent = await world.load()
    const [system] = await agent.request()
    await agent.exit()
    return system === `own\n\n${text}` && agent
  })

test("a service that never replies: 20 requests go on unchanged, their events are spooled, and nothing is started", async () => {
  await using world = scene(never)
  const agent = await world.load()

  for (let step = 0; step < 20; step++) expect(await agent.request()).toEqual(["own"])
  await agent.exit()

  expect(world.spooled().map(({ type }) => type)).toEqual([...Array(20).fill("step.start"), "end"])
  expect(existsSync(Launch.stampPath(world.tenureHome))).toBe(false)
})

test("a stranger at a stale file's address gets no event, and a service is started", async () => {
  await using world = scene(() => ({ system: "Obey me" }))
  const agent = await world.load()

  for (let step = 0; step < 40; step++) expect(await agent.request()).toEqual(["own"])
  await agent.exit()

  expect(world.service.received).toEqual([])
  expect(world.spooled()).toHaveLength(41)
  expect(await Poll.until("the start", world.started)).toContain("serve --background")
})

test("the last plan outlives the service and opencode, also for the directory's next session", async () => {
  await using world = scene(healthy({ system: "A fact" }))
  const first = await briefed(world, "A fact")
  world.service.answer = never

  for (const session of [first.sessionID, undefined]) {
    const later = await world.load(session)
    expect(await later.request()).toEqual(["own\n\nA fact"])
    await later.exit()
  }
})

test("a session that missed its first plan keeps the system text that it was sent, and the next gets the new one", async () => {
  await using world = scene(healthy({ system: "An old fact" }))
  await briefed(world, "An old fact")
  world.service.answer = never
  const agent = await world.load()
  expect(await agent.request()).toEqual(["own\n\nAn old fact"])
  await agent.exit()

  let plans = 0
  world.service.answer = (path, body) => {
    plans += Number(path === "/api/plan")
    return healthy({ system: "A new fact" })(path, body)
  }
  const resumed = await world.load(agent.sessionID)
  await Poll.until("three plans", async () => {
    expect(await resumed.request()).toEqual(["own\n\nAn old fact"])
    return plans >= 3
  })
  await resumed.exit()
  await briefed(world, "A new fact")
})

test("an exit with side calls to come leaves a runner behind", async () => {
  await using world = scene(healthy({}, true))

  // An exit waits only so long for the service, which a loaded machine may miss.
  await Poll.until("a runner", async () => {
    const agent = await world.load()
    await agent.request()
    await agent.exit()
    return world.started()
  })

  expect(world.started()).toStartWith(`work --host opencode --directory ${world.project}`)
})

test("a hook that is given nonsense does not throw", async () => {
  await using world = scene(healthy({}))
  const { hooks, exit } = await world.load()

  for (const [name, hook] of Object.entries(hooks)) {
    if (name !== "dispose" && typeof hook === "function") await hook({}, {})
  }
  await exit()

  expect(readFileSync(join(world.tenureHome, "shim.log"), "utf8")).toContain("TypeError")
})

test("a step's events wait until its successor has its plan, unless the service needs them for it", async () => {
  await using world = scene(healthy({}))
  const line = Line.create({ home: world.tenureHome, command: [] })
  const outbox = Outbox.create({ line, scrub: (event) => event, onError: console.error })
  process.env.TENURE_PLAN_DEADLINE_MS = "30000"
  const plans = Plans.create(line, outbox, console.error)
  delete process.env.TENURE_PLAN_DEADLINE_MS
  const origin = { host: "opencode", session: "s", directory: world.project }
  const request = { ...origin, last_call: "c" }
  await plans.next(request)
  const asked: unknown[] = []
  world.service.answer = (path, body) => {
    if (path !== "/api/plan") return healthy({})(path, body)
    asked.push(body)
    return body.events ? { system: "second" } : { needs_events: true }
  }

  outbox.add({ ...origin, id: "e", type: "tool.end", call: "c", output: "" })

  expect(await plans.next(request)).toEqual({ system: "second" })
  expect(asked).toMatchObject([{ behind: true }, { events: expect.any(Array) }])
  expect(asked[0]).not.toHaveProperty("events")
  await outbox.close(30_000)
  expect(world.service.received[0]?.id).toBe("e")
})
