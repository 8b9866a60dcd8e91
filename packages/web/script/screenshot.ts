// Makes docs/dashboard.png from made-up sessions. With pngquant on the PATH the file is a third of the size.
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Tenure } from "@tenure/sdk/tenure"
import { launch, open, settled } from "../test/browser"
import { event, history, loop, originOf, teachTools, work } from "../test/sample"

const path = join(import.meta.dir, "..", "..", "..", "docs", "dashboard.png")
const home = mkdtempSync(join(tmpdir(), "tenure-screenshot-"))
const { url, client, close } = await Tenure.start({ home })
await using browser = await launch()

await history(client, 90, 30, (index) => 15 + ((index * 37) % 60))
await teachTools(client)
const [first, second] = [originOf("ses_9f3c21d8"), originOf("ses_71d0e6b2", { directory: "example.com/acme/billing" })]
await work(client, first, 110)
await loop(client, first)
await client.handover.now(first)
await work(client, first, 1, 120_000)
await work(client, second, 70)
await client.event.send({ events: [event(second, "step.start")] })

const { page } = await open(browser, `${url}/#ticket=${(await client.dashboard.ticket()).ticket}`)
await settled(page)
await page.screenshot({ path, fullPage: true })
if (Bun.which("pngquant")) Bun.spawnSync(["pngquant", "--force", "--strip", "--nofs", "--output", path, path])
await close()
rmSync(home, { recursive: true })
