import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { HookCommand } from "@tenure/hosts/hook/hook-command"
import { Self } from "../src/self"
import { World } from "./e2e/world"

const page = readFileSync(join(import.meta.dir, "..", "..", "..", "docs", "any-host.md"), "utf8")
const code = (language: string) =>
  Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, block]) => block).join("")

test.skipIf(process.platform === "win32")("the curl walk-through works as printed", async () => {
  await using world = World.create()
  const tenure = `tenure() { ${HookCommand.line(Self.target().command)} "$@"; }`
  const { exit, stdout, stderr } = await world.sandbox.run(["sh", "-ec", `${tenure}\n${code("sh")}`])
  expect([exit, stderr]).toEqual([0, ""])
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { system: expect.stringContaining("make check") },
    { stored: 4 },
    { stored: 1 },
    [{ host: "acme", end_reason: "exit", events: 5 }],
    [{ turns: 1, calls: 1, tokens: { input: 1200, output: 80 }, cost: 0.0048 }],
  ])
})

test("the program on the generated client gets its nudge and its hand-over", async () => {
  await using world = World.create()
  const client = await world.client()
  const { exit, stdout, stderr } = await world.sandbox.run([process.execPath, "--eval", code("ts")], {
    cwd: join(import.meta.dir, ".."),
  })
  expect([exit, stderr]).toEqual([0, ""])
  expect(stdout).toContain("[Tenure loop guard]")
  expect(await client.session.list({})).toMatchObject([{ host: "acme", end_reason: "run" }])
  expect(await client.sideCall.list({})).toMatchObject([{ purpose: "judge", state: "answered" }])
})
