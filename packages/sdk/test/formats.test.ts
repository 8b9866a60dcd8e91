import { Database } from "bun:sqlite"
import { expect, setSystemTime, test } from "bun:test"
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Migrations } from "@tenure/core/store/migrations"
import { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import { Store } from "../src/store"
import { Tenure } from "../src/tenure"
import { Contents } from "./contents"

const folder = join(import.meta.dir, "formats")
const formats = readdirSync(folder).flatMap((name) => (name.endsWith(".json") ? [Number.parseInt(name)] : []))

/** Opens a fixture, or with none a new store. */
async function open(format?: number) {
  await using sandbox = Sandbox.create()
  const home = sandbox.tenureHome
  mkdirSync(home)
  if (format) writeFileSync(Store.path(home), Bun.gunzipSync(readFileSync(join(folder, `${format}.db.gz`))))
  const { client, close } = await Tenure.start({ home })
  const contents = await Contents.read(client).finally(close)
  using db = new Database(Store.path(home), { readonly: true })
  return { contents, tables: db.query("SELECT name, sql FROM sqlite_master ORDER BY name").all() }
}

test("the current format has a fixture: `bun script/fixture.ts` makes it", () => {
  expect(formats).toContain(Migrations.FORMAT)
})

test.each(formats)("a store of format %d opens whole, and ends up with the tables of a new one", async (format) => {
  const stored = JSON.parse(readFileSync(join(folder, `${format}.json`), "utf8"))
  // On the day that it was made, retention has nothing to drop.
  setSystemTime(stored.handovers[0].at + 60_000)
  const { contents, tables } = await open(format).finally(() => setSystemTime())
  expect(contents).toMatchObject(stored)
  expect(tables).toEqual((await open()).tables)
})
