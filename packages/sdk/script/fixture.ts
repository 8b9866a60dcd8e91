// Saves a small store of the current format, and what the API said of it, for the tests of every later release.
import { existsSync } from "node:fs"
import { join } from "node:path"
import { Migrations } from "@tenure/core/store/migrations"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import type { Event } from "@tenure/schema/event"
import { Store } from "../src/store"
import { Tenure } from "../src/tenure"
import { Contents } from "../test/contents"

const name = join(import.meta.dir, "..", "test", "formats", String(Migrations.FORMAT))
if (existsSync(`${name}.json`))
  throw new Error(`Format ${Migrations.FORMAT} has its fixture, which is never made again.`)

let serial = 0
const origin = { host: "opencode", session: "s1", directory: Contents.DIRECTORY, model: "anthropic/claude-sonnet-4-5" }
const event = (fields: object): Event.Info => ({ ...origin, id: `e${serial++}`, ...fields }) as Event.Info
const shell = (command: string, output: string, exit: number, call: string = `c${serial}`): Event.Info[] => [
  event({ type: "step.end", tokens: { input: 1200, cache_read: 9000, cache_write: 300, output: 80 } }),
  event({ type: "tool.start", call, tool: "bash", input: { command } }),
  event({ type: "tool.end", call, output, exit }),
]

await using sandbox = Sandbox.create()
const { client, close } = await Tenure.start({ home: sandbox.tenureHome })
await client.setting.change({ key: "paid_model", value: "acme/small" })
await client.setting.change({ key: "side_call_day_usd", value: "1", directory: Contents.DIRECTORY })
await client.fact.add({ directory: Contents.DIRECTORY, text: "Prices are kept in cents." })
await client.token.create({ name: "ci", role: "reporter" })
await client.event.send({
  events: [
    event({ type: "prompt", text: "Fix the cart" }),
    ...shell("pytest tests/test_cart.py", "sh: 1: pytest: not found", 127),
    ...shell("python3 -m unittest tests/test_cart.py", "Ran 3 tests\nOK", 0),
    event({
      type: "step.end",
      session: "s2",
      parent: "s1",
      tokens: { input: 300, cache_read: 0, cache_write: 0, output: 9 },
    }),
  ],
})
await client.sideCall.ask({ id: "q1", host: "opencode", session: "s1", prompt: "Say hello", wait: false })
await client.work.claim({ host: "opencode", directory: Contents.DIRECTORY, kinds: ["side_call"], wait_ms: 0 })
await client.work.finish({ kind: "side_call", id: "q1", text: "Hello", cost: 0.001 })
await client.setting.change({ key: "side_calls", value: "false" })
await client.event.send({
  events: Array.from({ length: 12 }, () => shell("make", "make: *** [all] Error 2", 2)).flat(),
})
await Poll.until("a flag", async () => (await Contents.read(client)).flags[0])
await client.handover.now({ host: "opencode", session: "s1" })
await Poll.until("a learnt fact", async () => (await Contents.read(client)).facts[1])
await Bun.write(`${name}.json`, JSON.stringify(await Contents.read(client), null, 2))
await close()
await Bun.write(`${name}.db.gz`, Bun.gzipSync(await Bun.file(Store.path(sandbox.tenureHome)).bytes()))
