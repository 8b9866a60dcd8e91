import { describe, expect, test } from "bun:test"
import { Tickets } from "@tenure/server/page/tickets"
import { Effect } from "effect"
import { TestClock } from "effect/testing"
import { noChromium, settled } from "./browser"
import { loop, originOf, work } from "./sample"
import { visits } from "./visit"

const { service, tab } = visits()

test("the page needs no token, allows no other origin, and gives out only its own files", async () => {
  const { url } = await service()
  const page = await fetch(url)
  const policy = page.headers.get("content-security-policy")!
  expect(policy).toStartWith("default-src 'none'")
  expect(policy).not.toMatch(/unsafe|\*|http/)
  const script = /src="(.*?)"/.exec(await page.text())![1]!
  expect((await fetch(new URL(script, url))).headers.get("cache-control")).toContain("immutable")
  for (const name of ["constructor", "..%2Fpage.html"]) expect((await fetch(`${url}/assets/${name}`)).status).toBe(404)
  expect((await fetch(url, { headers: { host: "example.com" } })).status).toBe(403)
  for (const path of ["sign-in", "api/dashboard/ticket"])
    expect((await fetch(`${url}/${path}`, { method: "POST" })).status).toBe(401)
})

test("a ticket works once and in time, and only so many are kept", () =>
  Effect.gen(function* () {
    const { issue, redeem } = yield* Tickets.Service
    const [oldest, late, used] = [yield* issue("a"), yield* issue("b"), yield* issue("c")]
    for (let count = 3; count <= Tickets.MAX_OPEN; count++) yield* issue("d")
    expect(yield* redeem(oldest.ticket)).toBeUndefined()
    yield* TestClock.adjust(Tickets.LIFE_MS - 1)
    expect([yield* redeem(used.ticket), yield* redeem(used.ticket)]).toEqual(["c", undefined])
    yield* TestClock.adjust(1)
    expect(yield* redeem(late.ticket)).toBeUndefined()
  }).pipe(Effect.provide([Tickets.layer, TestClock.layer()]), Effect.runPromise))

describe.skipIf(noChromium)("in a browser", () => {
  test("a link signs one browser in, and the token is in no address", async () => {
    const { url, token, link } = await service()
    const address = await link()
    const { page, urls } = await tab(address)
    await page.getByText("Nothing to show yet").waitFor()
    expect(page.url()).toBe(`${url}/`)
    await page.reload()
    await page.getByText("Nothing to show yet").waitFor()
    expect([address, ...urls].filter((one) => one.includes(token))).toEqual([])

    const other = (await tab(address)).page
    await other.getByText("That link has been used, or has expired.").waitFor()
    await other.goto(await link())
    await other.getByText("Nothing to show yet").waitFor()

    await page.getByRole("button", { name: "Sign out" }).click()
    await page.getByText("It opens this page with a link that signs you in.").waitFor()
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(token)
  })

  test("a member's token shows what its role may see, until it is revoked", async () => {
    const { url, client } = await service()
    const origin = originOf("shared")
    await work(client, origin, 3)
    await loop(client, origin)
    const { token: secret } = await client.token.create({ name: "laptop", role: "member" })
    const { page } = await tab(url)
    const enter = async (token: string) => {
      await page.getByLabel("Your token").fill(token)
      await page.keyboard.press("Enter")
    }
    await enter("wrong")
    await page.getByText("The bearer token is wrong.").waitFor()
    await enter(` ${secret} `)
    await page.getByRole("link", { name: "Sessions" }).click()
    await page.getByRole("heading", { name: "Live sessions" }).waitFor()
    await page.getByRole("link", { name: "shared" }).first().click()
    await page.getByText("Flags and side calls are shown to admins only.").waitFor()
    await settled(page)
    expect(await page.locator("main").innerText()).toContain("Trimmed 1 output")
    expect(await page.getByRole("alert").count()).toBe(0)
    await page.getByRole("link", { name: "Tools" }).click()
    await page.getByText("has the role member").waitFor()

    await client.token.revoke({ name: "laptop" })
    await page.getByText("The service no longer accepts this browser's token.").waitFor()
  })
})
