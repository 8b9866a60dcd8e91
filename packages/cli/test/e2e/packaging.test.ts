import { afterAll, beforeAll, expect, test } from "bun:test"
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { Command } from "@tenure/hosts/command"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { Installed } from "../../src/executable/installed"
import { World } from "./world"

const LIMIT_MS = 900_000
const source = join(import.meta.dir, "..", "..", "..", "..")
const place = realpathSync(mkdtempSync(join(tmpdir(), "tenure packaging ")))
const checkout = join(place, "a checkout")

/** Builds and installs need the registry, so they get this user's environment. The hosts never do. */
async function run(cwd: string, program: string, ...args: string[]) {
  const result = await Command.run([Bun.which(program)!, ...args], { cwd, env: process.env, limitMs: LIMIT_MS })
  if (result.exit !== 0) throw new Error(`${program} ${args.join(" ")}: ${result.stdout}${result.stderr}`)
  return result.stdout
}

async function installWithNpm(name: string, what: string) {
  const prefix = join(place, name)
  await run(place, "npm", "install", "--global", "--no-audit", "--prefix", prefix, what)
  return process.platform === "win32"
    ? join(prefix, "node_modules", "tenure", name === "from git" ? "dist/package" : "", "tenure.exe")
    : join(prefix, "bin", "tenure")
}

/** Installs with `tenure`, lets `meanwhile` take that away, and has a real session handed over and asked a side call. */
async function mainJob(tenure: string[], meanwhile = () => tenure) {
  await using world = World.create()
  const opencode = await Stage.create(world.sandbox, world.model.url, "2.x")
  const cli = async (program: string[], ...args: string[]) => {
    const { exit, stdout, stderr } = await world.sandbox.run([...program, ...args])
    expect([exit, stderr]).toEqual([0, ""])
    return stdout
  }
  await cli(tenure, "install", "opencode")
  await cli(tenure, "stop")
  const moved = meanwhile()
  world.model.script({ text: "Done", usage: { input: 1200, output: 80 } })
  const { session } = await opencode.run("Do the work", { env: { TE_OPENCODE_QUIET_MS: "10000" } })
  // The shim itself starts the service, before any command could.
  await Poll.until("the service", () => existsSync(join(world.sandbox.tenureHome, "daemon.json")) || undefined)
  await cli(moved, "side-call", "--session", session, "Say hello")
  expect(world.model.requests.at(-1)).toMatchObject({ model: "paid", tools: [] })
  expect(await world.handedOver(session)).toMatchObject({ end_reason: "idle" })
  expect(JSON.parse(await cli(moved, "sessions", "--json"))).toMatchObject([{ tokens: { input: 1200, output: 80 } }])
}

beforeAll(async () => {
  const files = await run(source, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
  for (const file of files.split("\0"))
    if (file && existsSync(join(source, file))) cpSync(join(source, file), join(checkout, file))
  await run(checkout, "git", "init", "--quiet")
  await run(checkout, "git", "add", ".")
  await run(
    checkout,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "--quiet",
    "-m",
    "All",
  )
  await run(checkout, "node", join("script", "build"), "--out", join(place, "the build"))
}, LIMIT_MS)
afterAll(() => rmSync(place, { recursive: true, force: true, maxRetries: 10 }), LIMIT_MS)

test.concurrent(
  "the executable runs the main job",
  () => mainJob([join(place, "the build", Installed.FILE_NAME)]),
  LIMIT_MS,
)

test.concurrent(
  "the tarball runs the main job",
  async () => {
    const tarball = readdirSync(join(place, "the build")).find((name) => name.endsWith(".tgz"))!
    await mainJob([await installWithNpm("from the tarball", join(place, "the build", tarball))])
  },
  LIMIT_MS,
)

test.concurrent(
  "an install from a git URL runs the main job",
  async () => {
    await mainJob([await installWithNpm("from git", `git+${pathToFileURL(checkout).href}`)])
  },
  LIMIT_MS,
)

test(
  "the installed shim keeps working after the checkout is moved",
  async () => {
    const script = (folder: string) => [Bun.which("node")!, join(folder, "script", "tenure")]
    await mainJob(script(checkout), () => {
      renameSync(checkout, `${checkout}, moved`)
      return [join(place, "the build", Installed.FILE_NAME)]
    })
  },
  LIMIT_MS,
)
