import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core"
import { locate } from "./chromium"

const executablePath = locate()

/** Tests that need Chromium skip themselves by this. In CI they fail instead. */
export const noChromium = executablePath === undefined && !process.env.CI

export function launch(): Promise<Browser> {
  if (!executablePath) throw new Error("Chromium is not installed. `script/test` gets it where it can.")
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] })
}

/** A tab in a new profile. `faults` gathers what no page of ours may do. */
export async function open(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options })
  context.setDefaultTimeout(60_000)
  const page = await context.newPage()
  const [faults, urls]: [string[], string[]] = [[], []]
  context.on("request", (request) => {
    urls.push(request.url())
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`Asked for ${request.url()}`)
  })
  page.on("pageerror", (error) => faults.push(String(error)))
  // A breach of the Content-Security-Policy is logged as an error.
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) faults.push(message.text())
  })
  await page.goto(url)
  return { page, faults, urls }
}

/** Waits until all that a view asks for is on the screen. */
export async function settled(page: Page): Promise<void> {
  await page.locator("h1").waitFor()
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" })
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))))
}
