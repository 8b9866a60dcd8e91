import { describe, expect, test } from "bun:test"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import axe from "axe-core"
import type { Locator, Page } from "playwright-core"
import { noChromium, settled } from "./browser"
import {
  answerSideCall,
  event,
  history,
  loop,
  MODEL,
  originOf,
  request,
  requests,
  SHOP,
  teachFact,
  teachTools,
  work,
} from "./sample"
import { visits } from "./visit"

const { service } = visits()
const panel = (page: Page, name: string) => page.getByRole("region", { name })
const figure = (page: Page, label: string) => page.locator(".figures > div", { hasText: label }).locator(".figure")
const shows = (place: Page | Locator, text: string | RegExp) => place.getByText(text).first().waitFor()
const sessionRoute = ({ host, session }: { host: string; session: string }) => ({ view: "sessions", host, session })

/** The share of a chart's height, from its top, at which its first blue pixel lies. */
const inkStart = (page: Page) =>
  page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
    const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height)
    const first = data.findIndex((red, at) => at % 4 === 0 && data[at + 3] === 255 && data[at + 2]! - red > 120)
    return first < 0 ? 1 : first / data.length
  })

async function tabTo(page: Page, target: Locator) {
  await target.waitFor({ state: "attached" })
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return
    await page.keyboard.press("Tab")
  }
  throw new Error(`Tab never reaches ${target.toString()}`)
}

describe.skipIf(noChromium)("the dashboard", () => {
  test("with no data, each view says what to do", async () => {
    const page = await (await service()).visit()
    await shows(page, "reads the history that your agents keep")
    const views = { Sessions: "No session is running", Facts: "No project yet", Tools: "No project yet" }
    for (const [name, text] of Object.entries(views)) {
      await page.getByRole("link", { name }).click()
      await page.getByRole("heading", { name, exact: true }).waitFor()
      await shows(page, text)
    }
  })

  test("the overview gives spend, waste and net savings, for a period and a project", async () => {
    const { client, visit } = await service()
    const [recent, old] = [originOf("recent"), originOf("old", { directory: "example.com/acme/old" })]
    const now = Date.now()
    await client.event.send({
      events: [
        request(recent, 100_000, 100_000, { at: now - 3_600_000, cost: 1 }),
        request(recent, 100_000, 100_000, { at: now, cost: 2 }),
        request(old, 1000, 1000, { at: now - 50 * 86_400_000, cost: 1200 }),
        request(originOf("odd", { model: "home/brew" }), 1000, 1000),
      ],
    })
    await client.handover.now(recent)
    await client.sideCall.ask({ ...recent, prompt: "Hello", wait: false })
    await answerSideCall(client, recent, "Hello")
    const page = await visit()
    await settled(page)
    expect(await figure(page, "Spend").innerText()).toBe("$3.00")
    await shows(page, "2 requests, and 1 of unknown price")
    await shows(page, "No price is known for home/brew")
    // 2,000 tokens in at $3 a million and 40 out at $15, with nothing saved.
    expect(await figure(page, "Saved").innerText()).toBe("-$0.0066")
    expect(await panel(page, "Waste").innerText()).toMatch(/Estimate.*Expired caches.*1 case.*Compact before a break/s)
    await Poll.until("bars", async () => (await inkStart(page)) < 0.5)

    await page.getByRole("combobox").selectOption(old.directory)
    await shows(page, "No requests in this period")
    await page.getByRole("link", { name: "all time" }).click()
    await shows(figure(page, "Spend"), "$1,200.00")
    await page.getByRole("combobox").selectOption("")
    await shows(figure(page, "Spend"), "$1,203.00")
  })

  test("days follow the browser's time zone", async () => {
    const { client, visit } = await service()
    const day = new Date(Date.now() - 3 * 86_400_000).toISOString().slice(0, 10)
    await client.event.send({ events: [request(originOf("s"), 10, 10, { at: Date.parse(`${day}T20:00Z`), cost: 1 })] })
    const page = await visit({}, { timezoneId: "Asia/Tokyo" })
    const next = new Date(Date.parse(day) + 86_400_000).toISOString().slice(0, 10)
    expect(await page.locator("canvas").getAttribute("aria-label")).toEndWith(`$1.00, for ${next}.`)
  })

  test("a live session counts down, and is handed over before one's eyes", async () => {
    const { client, visit } = await service()
    const page = await visit({ view: "sessions" })
    await shows(page, "No session is running")
    const origin = originOf("quiet-one")
    await client.event.send({ events: [request(origin, 1000, 1000)] })
    const row = panel(page, "Live sessions").getByRole("row", { name: "quiet-one" })
    const first = await row.getByRole("timer").innerText()
    expect(first).toMatch(/^Hand-over in (10:00|\d:\d\d)$/)
    expect(await row.innerText()).toContain(MODEL)
    await Poll.until("a tick", async () => (await row.getByRole("timer").innerText()) !== first)
    await shows(panel(page, "History"), "quiet-one")

    await client.event.send({ events: [request({ ...origin, quiet_ms: 10_000 }, 2000, 1000)] })
    await shows(row, "Handed over: quiet")
    expect(await client.handover.list(origin)).toMatchObject([{ end_reason: "idle" }])
    expect(await page.getByRole("timer").count()).toBe(0)
  })

  test("a session's timeline has its context, cache misses, flags, cuts and side calls", async () => {
    const { client, visit } = await service()
    await teachTools(client)
    const origin = originOf("busy")
    await client.event.send({ events: requests(origin, 50, Date.now()) })
    await work(client, origin, 3, 85_000)
    await loop(client, origin)
    const page = await visit(sessionRoute(origin))
    await settled(page)
    expect((await panel(page, "Events").locator("tbody tr").allInnerTexts()).toSorted()).toEqual(
      [
        /^Cache miss.*The cache expired.*\t46\t\$0\.\d\d$/s,
        /^Cut.*Hid 3 unused tools.*About 7,975 tokens/s,
        /^Cut.*Trimmed 1 output/s,
        /^Flag.*nudged.*ls plugins/s,
        /^Side call.*judge.*\$0\.0066$/s,
      ].map((pattern) => expect.stringMatching(pattern)),
    )
    await Poll.until("the line of context", async () => (await inkStart(page)) < 0.3)
    await page.getByRole("button", { name: "Hand over now" }).click()
    await shows(page, "Handed over: on request")

    await page.goto(page.url().replace("busy", "nobody"))
    await shows(page, "This could not be loaded")
  })

  test("long lists and long sessions come a page at a time", async () => {
    const { client, visit } = await service()
    await history(client, 60, 20, (index) => (index === 40 ? 2000 : 1))
    const page = await visit({ view: "sessions" })
    const rows = panel(page, "History").locator("tbody tr")
    await settled(page)
    expect(await rows.count()).toBe(25)
    await page.getByRole("button", { name: "Show more" }).click()
    await Poll.until("more rows", async () => (await rows.count()) === 50)
    await page.getByText("Most expensive").click()
    await shows(rows.first(), "2,000")
    await rows.first().getByRole("link").click()
    await shows(page, "over 2,000 requests")
    expect(await panel(page, "Events").locator("tbody tr").count()).toBe(15)
  })

  test("facts and tools are managed by keyboard alone", async () => {
    const { client, visit } = await service()
    await teachTools(client)
    await teachFact(client, originOf("teacher"))
    const page = await visit()
    const press = async (target: Locator) => {
      await tabTo(page, target)
      await page.keyboard.press("Enter")
    }
    const facts = async () => (await client.fact.list({ project: SHOP })).map(({ text }) => text)

    await tabTo(page, page.getByRole("radio", { name: "30 days" }))
    await page.keyboard.press("ArrowLeft")
    await page.waitForURL(/period=7d/)
    await press(page.getByRole("link", { name: "Facts" }))
    await tabTo(page, page.getByLabel("New fact"))
    await page.keyboard.press("Enter")
    await shows(page.getByRole("alert"), "A fact needs some text.")
    await page.keyboard.type("Deploy from main only.\n")
    await shows(page.getByRole("listitem"), "Deploy from main only.")
    expect(await facts()).toContain("Deploy from main only.")

    const learnt = page.getByRole("listitem").filter({ hasText: "pytest" })
    await press(learnt.getByRole("button", { name: "Forget" }))
    await shows(learnt, "Forgotten")
    expect(await facts()).toHaveLength(1)
    await page.keyboard.press("Enter")
    await shows(learnt, "In use")
    expect(await facts()).toHaveLength(2)
    await press(learnt.locator("summary"))
    await shows(learnt, "bash: line 1: pytest: command not found")

    await press(page.getByRole("link", { name: "Tools" }))
    await press(page.getByRole("button", { name: "Restore browser" }))
    await shows(page.getByRole("row", { name: "browser" }), "Shown")
    expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Keep browser")
    await press(page.getByRole("button", { name: "Keep tracker" }))
    await shows(page.getByRole("row", { name: "tracker" }), "Kept")
    const tools = await client.context.tools({ project: SHOP })
    expect(Object.fromEntries(tools.map(({ name, state }) => [name, state]))).toMatchObject({
      browser: "shown",
      tracker: "kept",
      webfetch: "hidden",
    })
  })

  test("markup in a prompt, path, name, command or fact is only text", async () => {
    const { client, visit } = await service()
    const markup = '<img src=x onerror="document.title=1"><b id=planted>&amp;#x'
    const origin = originOf(`s ${markup}`, { directory: `p ${markup}`, model: `m ${markup}` })
    await client.event.send({ events: [event(origin, "prompt", { text: markup })] })
    await teachFact(client, origin, ` ${markup}`)
    await client.fact.add({ project: origin.directory, text: `f ${markup}` })
    await loop(client, origin, "cat '<b id=planted>'")
    await client.sideCall.ask({ ...origin, prompt: markup, wait: false })
    await answerSideCall(client, origin, `a ${markup}`)

    const page = await visit()
    const expectText = async (...texts: string[]) => {
      for (const text of texts) await page.getByText(text).filter({ visible: true }).first().waitFor()
      expect(await page.locator("img, #planted").count()).toBe(0)
    }
    await expectText(`p ${markup}`, `m ${markup}`)
    await page.getByTitle(origin.session).click()
    await expectText(`Session s ${markup}`, `p ${markup}`, `a ${markup}`, "cat '<b id=planted>'")
    await page.getByRole("link", { name: "Facts" }).click()
    await page.locator("summary").click()
    await expectText(`f ${markup}`, `command not found ${markup}`)
  })

  test("every view passes axe in light and dark, and fits a phone", async () => {
    const { client, visit, url } = await service()
    await history(client, 10, 20, () => 50)
    await teachTools(client)
    const origin = originOf("a-long-name-".repeat(9))
    await teachFact(client, origin)
    await work(client, origin, 3)
    await loop(client, origin)
    const page = await visit({}, { colorScheme: "dark", viewport: { width: 375, height: 800 } })
    await settled(page)
    await page.evaluate(axe.source)
    const routes = [{}, { view: "sessions" }, sessionRoute(origin), { view: "facts" }, { view: "tools" }]
    for (const [scheme, other] of [
      ["dark", "light"],
      ["light", "dark"],
    ]) {
      for (const route of routes) {
        await page.goto(`${url}/#${new URLSearchParams(route).toString()}`)
        await settled(page)
        // A colour half-way to the other theme is neither theme's.
        await page.evaluate(() => document.getAnimations().forEach((animation) => animation.cancel()))
        const found = await page.evaluate(async () => ({
          scheme: getComputedStyle(document.documentElement).colorScheme,
          width: document.documentElement.scrollWidth,
          faults: (await (window as unknown as { axe: typeof axe }).axe.run({ preload: false })).violations.flatMap(
            ({ nodes }) => nodes.map(({ html, failureSummary }) => `${html} ${failureSummary}`),
          ),
        }))
        expect({ route, ...found }).toEqual({ route, scheme: scheme!, width: 375, faults: [] })
      }
      await page.getByRole("button", { name: `Use the ${other} theme` }).click()
    }
  })
})
