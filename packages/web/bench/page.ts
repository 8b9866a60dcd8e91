// Each view's load in Chromium, from the executable, over a small history and a large one.
import { Compile } from "@tenure/cli/executable/compile"
import { Connect } from "@tenure/client/link/connect"
import { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import { Yardstick } from "@tenure/hosts/rehearsal/yardstick"
import { launch, open, settled } from "../test/browser"
import { history, originOf, requests, SHOP } from "../test/sample"

const SIZES = [
  { sessions: 100, steps: 20 },
  { sessions: 100_000, steps: 2000 },
]
const REPEATS = 5

/** Each view's address, and what is on the screen once its data is. */
const VIEWS = {
  "baseline: two words of text": ["health", "pre"],
  "overview, 30 days": ["", "canvas[width]"],
  "overview, all time": ["#period=all", "canvas[width]"],
  sessions: ["#view=sessions", "[aria-label=Past]"],
  "one session": ["#view=sessions&host=opencode&session=long", "canvas[width]"],
  facts: [`#view=facts&project=${SHOP}`, ".rows li"],
} as const

const tenure = await Compile.executable()
await using browser = await launch()
const table: Record<string, Record<string, number>> = {}

for (const { sessions, steps } of SIZES) {
  await using sandbox = Sandbox.create()
  sandbox.defer(() => sandbox.run([tenure, "stop"]))
  const link = JSON.parse((await sandbox.run([tenure, "dashboard", "--no-open", "--json"])).stdout).url
  const { client, info } = (await Connect.running(sandbox.tenureHome))!
  const { page } = await open(browser, link)
  await settled(page)
  await page.goto("about:blank")
  await history(client, sessions, 365, () => 2)
  await client.event.send({ events: requests(originOf("long"), steps, Date.now()) })
  await client.fact.add({ project: SHOP, text: "Deploy from main only." })
  // An import ends with this sum too.
  await client.report.get({})

  const note = (name: string, ms: number): void =>
    void ((table[name] ??= {})[`${sessions} sessions, ${steps} steps: ms`] = Math.round(ms))
  /** By the page's own clock, from the start of its load. */
  const shown = async (selector: string): Promise<number> =>
    (await page.waitForFunction((one) => (document.querySelector(one) ? performance.now() : 0), selector)).jsonValue()

  for (const [name, [path, selector]] of Object.entries(VIEWS)) {
    const samples: number[] = []
    while (samples.length < REPEATS) {
      await page.goto("about:blank")
      await page.goto(`${info.url}/${path}`, { waitUntil: "commit" })
      samples.push(await shown(selector))
    }
    note(name, Yardstick.summarise(samples).p50)
  }

  await page.goto(`${info.url}/#view=sessions`)
  await settled(page)
  const ranked = page.waitForResponse(/sort=cost/)
  await page.getByText("Most expensive").click()
  note("ranking 30 days' sessions by cost", (await ranked).request().timing().responseStart)
  await page.context().close()
}
console.table(table)
