import { afterAll, afterEach, expect } from "bun:test"
import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Tenure } from "@tenure/sdk/tenure"
import type { Browser, BrowserContextOptions } from "playwright-core"
import { launch, open } from "./browser"

/** Call it once in a test file. A test fails if a tab it opened logged an error or asked another origin. */
export function visits() {
  let browser: Promise<Browser> | undefined
  const tabs: Awaited<ReturnType<typeof open>>[] = []
  const services: { tenure: Tenure.Instance; home: string }[] = []
  afterEach(async () => {
    const faults = tabs.flatMap((tab) => tab.faults)
    for (const { page } of tabs.splice(0)) await page.context().close()
    for (const { tenure, home } of services.splice(0)) {
      await tenure.close()
      rmSync(home, { recursive: true, maxRetries: 5 })
    }
    expect(faults).toEqual([])
  }, 60_000)
  afterAll(async () => (await browser)?.close(), 60_000)

  async function tab(url: string, options?: BrowserContextOptions) {
    const opened = await open(await (browser ??= launch()), url, options)
    tabs.push(opened)
    return opened
  }

  async function service() {
    const home = mkdtempSync(join(tmpdir(), "tenure-web-"))
    const tenure = await Tenure.start({ home })
    services.push({ tenure, home })
    const link = async (route: Record<string, string> = {}) => {
      const { ticket } = await tenure.client.dashboard.ticket()
      return `${tenure.url}/#${new URLSearchParams({ ...route, ticket }).toString()}`
    }
    const visit = async (route?: Record<string, string>, options?: BrowserContextOptions) =>
      (await tab(await link(route), options)).page
    return { ...tenure, link, visit }
  }
  return { tab, service }
}
