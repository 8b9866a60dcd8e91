import { expect, test } from "bun:test"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Connect } from "@tenure/client/link/connect"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Self } from "../src/self"
import type { User } from "./fleet"
import { until, users } from "./user"

const user = users()
const CHECKOUT = join(import.meta.dir, "..", "..", "..")

/** The command of this very code under another version number, laid out as the sources are. */
async function release({ root }: User, version: string): Promise<string[]> {
  const outdir = join(root, version, "src")
  await Bun.build({
    entrypoints: [join(import.meta.dir, "..", "src", "main.ts")],
    files: { [join(CHECKOUT, "package.json")]: JSON.stringify({ version }) },
    naming: { entry: "main.ts" },
    target: "bun",
    splitting: true,
    outdir,
    publicPath: `${outdir}/`,
  })
  writeFileSync(join(outdir, "..", "bunfig.toml"), "")
  return [process.execPath, join(outdir, "main.ts")]
}

async function prompt({ env, project }: User, command: readonly string[], turn: number): Promise<string> {
  const payload = {
    hook_event_name: "UserPromptSubmit",
    session_id: "s",
    prompt_id: `p${turn}`,
    cwd: project,
    prompt: "go on",
  }
  const hook = Bun.spawn([...command, "hook", "claude"], { env, stdin: new Blob([JSON.stringify(payload)]) })
  return `${await hook.exited} ${(await hook.stdout.text()).trim()}`
}

const turns = async ({ home }: User) =>
  (await (await Connect.running(home))?.client.session.list().catch(() => undefined))?.[0]?.turns

test("20 hooks of two releases at once leave one service, the newer, which is not replaced again", async () => {
  const self = user()
  const releases = [await release(self, "1.0.0"), await release(self, "1.1.0")]
  const burst = () => Promise.all(Array.from({ length: 20 }, (_, turn) => prompt(self, releases[turn % 2]!, turn)))
  expect(new Set(await burst())).toEqual(new Set(["0 {}"]))
  // The older one may have been first, and then gives way at the newer one's next hook.
  const { pid } = await until(async () => {
    await prompt(self, releases[1]!, 1)
    const found = await Connect.running(self.home)
    return found?.info.version === "1.1.0" ? found.info : undefined
  })
  await burst()
  await until(async () => (await turns(self)) === 20)
  expect(DaemonFile.read(self.home)!.pid).toBe(pid)
  const starts = readFileSync(join(self.home, "service.log"), "utf8").match(/\d\.\d(?=\.0 listens)/g)!
  expect(starts.join()).toMatch(/^(1\.0,)?1\.1$/)
})

test("with a stranger at the address and a stale pid, 40 prompts go through and are counted", async () => {
  const self = user()
  const { info } = await self.connect()
  await self.run(["stop"])
  const stranger = Bun.serve({
    hostname: "127.0.0.1",
    port: new URL(info.url).port,
    fetch: () => Response.json({ decision: "block" }),
  })
  const bystander = Bun.spawn([process.execPath, "--eval", "await Bun.stdin.text()"], { stdin: "pipe" })
  writeFileSync(DaemonFile.path(self.home), JSON.stringify({ ...info, pid: bystander.pid }))
  try {
    for (let turn = 0; turn < 40; turn++) expect(await prompt(self, Self.target().command, turn)).toBe("0 {}")
    await until(async () => (await turns(self)) === 40)
    expect(DaemonFile.isAlive(bystander.pid)).toBe(true)
  } finally {
    await bystander.stdin.end()
    await stranger.stop(true)
  }
  expect(await bystander.exited).toBe(0)
})
