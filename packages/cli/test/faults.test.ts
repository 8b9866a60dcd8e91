import { Database } from "bun:sqlite"
import { beforeAll, expect, test } from "bun:test"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Client } from "@tenure/client"
import { Connect } from "@tenure/client/link/connect"
import { Log } from "@tenure/sdk/daemon/log"
import { Succession } from "@tenure/sdk/daemon/succession"
import { Store } from "@tenure/sdk/store"
import { noPostgres, startPostgres } from "../../core/test/postgres/server"
import { Compile } from "../src/executable/compile"
import { crampedDisk } from "./cramped-disk"
import { event, type Sent, serve, type User } from "./fleet"
import { until, users } from "./user"

const LONG_MS = 600_000
const user = users()
const range = (count: number) => Array.from({ length: count }, (_, index) => index)

/** The executable starts several times as fast as the sources, and these tests start it often. */
let tenure: string[]
beforeAll(async () => void (tenure = [await Compile.executable()]), LONG_MS)

async function run(self: User, command: string[], input = "") {
  const child = Bun.spawn(command, { env: self.env, cwd: self.project, stdin: Buffer.from(input), stderr: "pipe" })
  const [out, err, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited])
  return { out, err, code }
}

const hook = (self: User, session_id: string, hook_event_name: string, prefix: string[] = []) =>
  run(
    self,
    [...prefix, ...tenure, "hook", "claude"],
    JSON.stringify({ session_id, hook_event_name, cwd: self.project, source: "startup", prompt: "go on" }),
  )

/** Claude Code goes on after a hook that exits with 0 and decides nothing. */
const GOES_ON = { code: 0, out: expect.stringMatching(/^(\{\})?\s*$/) }

test(
  "100 kills under load lose no acknowledged event, and put none in two hand-overs",
  async () => {
    const self = user()
    const acknowledged: string[] = []
    const unanswered: Sent[][] = []

    async function load(client: Client, writer: number) {
      const fresh = () =>
        range(10).map((index) =>
          event(`s${writer}`, self.project, index === 9 && writer % 2 ? "end" : "step.end", { reason: "run" }),
        )
      while (true) {
        const events = unanswered.pop() ?? fresh()
        const answered = await client.event.send({ events }).catch(() => undefined)
        if (!answered) return void unanswered.push(events)
        acknowledged.push(...events.map(({ id }) => id))
      }
    }

    for (const round of range(100)) {
      const service = await serve(self, {}, [], tenure)
      const before = acknowledged.length
      const writers = range(4).map((writer) => load(service.client, writer))
      await until(() => acknowledged.length > before)
      await Bun.sleep(round % 40)
      await service.kill()
      await Promise.all(writers)
    }

    const { client } = await serve(self, {}, [], tenure)
    for (const { id } of await client.session.list()) await client.handover.now({ host: "opencode", session: id })
    using db = new Database(Store.path(self.home), { readonly: true })
    const rows = db
      .query<{ id: string }, []>(
        `SELECT id FROM stretch JOIN event ON event.session = stretch.session AND seq > after_seq AND seq <= through_seq`,
      )
      .all()
    const handedOver = new Set(rows.map(({ id }) => id))
    expect(acknowledged.filter((id) => !handedOver.has(id))).toEqual([])
    expect(rows.length).toBe(handedOver.size)
    expect(db.query("PRAGMA integrity_check").values()).toEqual([["ok"]])
  },
  LONG_MS,
)

test.skipIf(noPostgres)(
  "three nodes hand 1,000 sessions over once each, though one is killed and PostgreSQL crashes",
  async () => {
    const postgres = await startPostgres()
    const env = { TE_DATABASE_URL: await postgres.database() }
    // All three meet the empty database at once.
    const nodes = await Promise.all(range(3).map(() => serve(user(), env, [], tenure)))
    let turn = 0
    /** As a load balancer would: the next node, until one takes it. */
    const send = (events: Sent[]) =>
      until(() => nodes[turn++ % 3]!.client.event.send({ events }).catch(() => undefined), LONG_MS)
    const groups = range(50).map((group) => range(20).map((index) => `s${group * 20 + index}`))
    const each = (sessions: string[], type: string, fields: object) =>
      sessions.map((id) => event(id, "shop", type, fields))
    const handovers = () => nodes[0]!.client.handover.list().catch(() => [])

    const early = { at: Date.now() - 60_000, quiet_ms: 3_600_000 }
    await Promise.all(
      groups.flatMap((sessions) => ["prompt", "step.end"].map((type) => send(each(sessions, type, early)))),
    )
    expect((await nodes[1]!.client.service.status()).live_count).toBe(1000)

    // Each session's last event makes it due a moment later, so both faults strike while hand-overs are being written.
    const finish = async (some: string[][]) => {
      for (const sessions of some) await send(each(sessions, "step.end", { at: Date.now() - 9500, quiet_ms: 10_000 }))
    }
    const during = async (some: string[][], handedOver: number, fault: () => Promise<unknown>) =>
      Promise.all([finish(some), until(async () => (await handovers()).length > handedOver, LONG_MS).then(fault)])
    await during(groups.slice(0, 25), 50, nodes[2]!.kill)
    await during(groups.slice(25), 550, () => postgres.crash().then(postgres.start))

    await until(async () => (await nodes[1]!.client.service.status().catch(() => undefined))?.live_count === 0, LONG_MS)
    const all = await until(async () => ((await handovers()).length > 0 ? handovers() : undefined))
    expect(all.map(({ session }) => session).sort()).toEqual(groups.flat().sort())
    expect(all.filter(({ events, end_reason }) => events !== 3 || end_reason !== "idle")).toEqual([])
    expect((await nodes[0]!.client.session.list()).filter(({ tokens }) => tokens.input !== 200)).toEqual([])
    await Promise.all(nodes.map((node) => node.kill()))
    await postgres.stop()
  },
  LONG_MS,
)

test(
  "twenty hosts that start together start one service, which hears of them all",
  async () => {
    const self = user()
    const hooks = await Promise.all(range(20).map((index) => hook(self, `s${index}`, "UserPromptSubmit")))
    expect(hooks).toMatchObject(hooks.map(() => GOES_ON))
    const { client } = await until(() => Connect.running(self.home))
    await until(async () => (await client.session.list()).length === 20)
    expect(readFileSync(Log.path(self.home), "utf8").match(/listens on/g)).toHaveLength(1)
  },
  LONG_MS,
)

test(
  "of twenty services that start together, one stays",
  async () => {
    const self = user()
    const starters = range(20).map(() => Bun.spawn([...tenure, "serve", "--background"], { env: self.env }))
    await until(() => starters.filter(({ exitCode }) => exitCode === null).length === 1, LONG_MS)
    const { info } = await until(() => Connect.running(self.home))
    expect(starters.filter(({ exitCode }) => exitCode === null).map(({ pid }) => pid)).toEqual([info.pid])
  },
  LONG_MS,
)

test.skipIf(process.platform !== "linux")("a full disk is named, loses nothing, and stops no agent", async () => {
  const self = user()
  await using disk = await crampedDisk(self.home)
  const start = () => serve({ env: self.env, home: disk.view }, {}, [], [...disk.prefix(), ...tenure])
  let service = await start()
  let acknowledged = 0
  const send = async () => {
    await service.client.event.send({ events: [event("s1", self.project, "prompt", { text: "word ".repeat(500) })] })
    acknowledged++
  }
  const turns = async () => (await service.client.session.list({ session: "s1" }))[0]!.turns
  try {
    for (const _ of range(20)) await send()
    disk.fill(service.pid)
    const refusal = await until(() => send().catch((error: Error) => error))
    expect(refusal).toMatchObject({ status: 503, message: expect.stringMatching(/cannot be written.*Free some space/) })
    expect(await hook(self, "s2", "UserPromptSubmit", disk.prefix())).toMatchObject(GOES_ON)
    expect(await turns()).toBe(acknowledged)

    disk.free(service.pid)
    await send()
    await service.kill()
    service = await start()
    expect(await turns()).toBe(acknowledged)
  } finally {
    await service.kill()
  }
})

test("a corrupt store is left untouched, stops no agent, and is restored as the message says", async () => {
  const self = user()
  const cli = (...args: string[]) => run(self, [...tenure, ...args])
  const { client } = await serve(self, {}, [], tenure)
  await client.event.send({ events: [event("before", self.project, "prompt")] })
  await cli("backup", "backup.db")
  await Succession.vacate(self.home)
  const damaged = readFileSync(Store.path(self.home)).fill(0x55, 4096, 40_960)
  writeFileSync(Store.path(self.home), damaged)

  for (const moment of ["SessionStart", "UserPromptSubmit"])
    expect(await hook(self, "during", moment)).toMatchObject(GOES_ON)
  expect(await cli("sessions")).toMatchObject({ code: 1, err: expect.stringMatching(/damaged.*tenure restore FILE/) })
  expect(readFileSync(Store.path(self.home)).equals(damaged)).toBe(true)

  expect((await cli("restore", join(self.project, "backup.db"))).code).toBe(0)
  await until(async () => JSON.parse((await cli("sessions", "--json")).out || "[]").length === 2)
})
