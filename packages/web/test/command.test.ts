import { expect, test } from "bun:test"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Compile } from "@tenure/cli/executable/compile"
import { Connect } from "@tenure/client/link/connect"
import { Command } from "@tenure/hosts/command"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { users } from "../../cli/test/user"
import { noChromium } from "./browser"
import { originOf, request } from "./sample"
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
