import { Database } from "bun:sqlite"
import { afterEach, beforeEach, expect, test } from "bun:test"
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Spool } from "@tenure/client/link/spool"
import { Log } from "../src/daemon/log"
import { Store } from "../src/store"
import { Tenure } from "../src/tenure"

let home: string
beforeEach(() => void (home = mkdtempSync(join(tmpdir(), "tenure-sdk-"))))
afterEach(() => rmSync(home, { recursive: true }))

const prompt = (id: string, text = "hi") => ({
  id,
  host: "any",
  session: "s1",
  directory: home,
  type: "prompt" as const,
  text,
})

async function withTenure<A>(use: (tenure: Tenure.Instance) => Promise<A>) {
  const tenure = await Tenure.start({ home })
  return use(tenure).finally(tenure.close)
}

test("spooled events are stored once, and those that never can be are set aside", async () => {
  await withTenure(({ client }) => client.event.send({ events: [prompt("sent"), prompt("taken")] }))
  Spool.write(home, [prompt("sent"), prompt("taken", "other"), prompt("new")])
  const [file] = Spool.files(home)
  writeFileSync(file!, `\uFEFF${readFileSync(file!, "utf8").replaceAll("\n", "\r\n\r\n")}`)
  appendFileSync(file!, '{"id":"torn","ho')
  const sessions = await withTenure(({ client }) => client.event.drainSpool().then(() => client.session.list()))
  expect(sessions).toMatchObject([{ turns: 3 }])
  expect(Spool.report(home)).toEqual({ waiting_files: 0, rejected: 2, dropped: 0 })
})

test("a store from a newer release is refused untouched", async () => {
  await withTenure(async () => {})
  const db = new Database(Store.path(home))
  db.run("INSERT INTO migration (migration_id, name) VALUES (999, 'future')")
  db.close()
  const before = readFileSync(Store.path(home))
  expect(await Tenure.start({ home }).catch(String)).toMatch(/format 999.*upgrade Tenure/)
  expect(readFileSync(Store.path(home)).equals(before)).toBe(true)
})

test.each([0, 40_960])("a store damaged at byte %d is left untouched, and the way back is named", async (offset) => {
  await withTenure(({ client }) => client.event.send({ events: [prompt("a")] }))
  const damaged = readFileSync(Store.path(home)).fill(0x55, offset, offset + 8192)
  writeFileSync(Store.path(home), damaged)
  expect(await Tenure.start({ home }).catch(String)).toMatch(/damaged.*tenure restore/)
  expect(readFileSync(Store.path(home)).equals(damaged)).toBe(true)
})

test("the log stays within its bound", () => {
  for (let entry = 0; entry < 700; entry++) Log.append(home, `${"x".repeat(8000)}\n`)
  for (const file of [Log.path(home), `${Log.path(home)}.1`])
    expect(statSync(file).size).toBeLessThanOrEqual(Log.MAX_BYTES)
})
