import { expect, test } from "bun:test"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Compile } from "@tenure/cli/executable/compile"
import { Connect } from "@tenure/client/link/connect"
import { Command } from "@tenure/hosts/command"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { users } from "../../cli/test/user"
import { freshPostgres, noPostgres } from "../../core/test/postgres/server"
import { noChromium, settled } from "./browser"
import { originOf, request, teachTools, work } from "./sample"
import { visits } from "./visit"

const { tab } = visits()
const user = users()

// The stand-in for a browser is a shell script, which xdg-open takes from BROWSER.
test.skipIf(process.platform !== "linux")("the browser is given a link of its own, never the token", async () => {
  const { root, json, connect } = user()
  const [browser, told] = [join(root, "browser"), join(root, "told")]
  writeFileSync(browser, '#!/bin/sh\necho "$1" > "$HOME/told.new" && mv "$HOME/told.new" "$HOME/told"', { mode: 0o755 })
  const env = { BROWSER: "browser", PATH: `${root}:/usr/bin:/bin` }
  expect(await json(["dashboard", "--no-open"], env)).toMatchObject({ opened: false })
  expect(existsSync(told)).toBe(false)

  const printed = await json(["dashboard"], env)
  await Poll.until("the browser", () => existsSync(told))
  const { url, token } = (await connect()).info
  for (const link of [printed.url, readFileSync(told, "utf8").trim()]) {
    expect(link).not.toContain(token)
    const headers = { "x-tenure-ticket": link.replace(`${url}/#ticket=`, "") }
    expect(await (await fetch(`${url}/sign-in`, { method: "POST", headers })).text()).toBe(token)
  }
})

test.skipIf(noChromium)(
  "the executable serves the page, which tells when the service is down and goes on when it is back",
  async () => {
    const { env, home, project } = user()
    const tenure = await Compile.executable()
    const run = async (...args: string[]) =>
      (await Command.run([tenure, ...args], { cwd: project, env, limitMs: 120_000 })).stdout
    const { page } = await tab(/http\S+/.exec(await run("dashboard", "--no-open"))![0])
    await page.getByText("Nothing to show yet").waitFor()

    await run("stop")
    const notice = page.getByRole("alert").getByText("The service does not answer")
    await notice.waitFor()
    await run("dashboard", "--no-open")
    await notice.waitFor({ state: "detached" })
    const { client } = await Poll.until("the service", () => Connect.running(home))
    await client.event.send({ events: [request(originOf("back"), 10, 10, { cost: 4.5 })] })
    await page.locator(".figure", { hasText: "$4.50" }).waitFor()
  },
  600_000,
)

test.skipIf(noChromium || noPostgres)("a team's node on PostgreSQL serves every view", async () => {
  const { spawn, home } = user()
  spawn(["serve", "--port", "0"], { TE_DATABASE_URL: await freshPostgres() })
  const { client, info } = await Poll.until("the node", () => Connect.running(home))
  await teachTools(client)
  await work(client, originOf("shared"), 3)
  const { page } = await tab(info.url)
  await page.getByLabel("Your token").fill((await client.token.create({ name: "office", role: "admin" })).token)
  await page.keyboard.press("Enter")
  const views = {
    Overview: "Unused tools hidden",
    shared: "Hid 3 unused tools",
    Facts: "No facts yet",
    Tools: "3 hidden",
  }
  for (const [name, text] of Object.entries(views)) {
    await page.getByRole("link", { name }).click()
    await page.getByText(text).waitFor()
    await settled(page)
    expect(await page.getByText("This could not be loaded").count()).toBe(0)
  }
})
