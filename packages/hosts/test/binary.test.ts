import { expect, test } from "bun:test"
import { readdirSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { Stage } from "../src/opencode/stage"
import { Sandbox } from "../src/rehearsal/sandbox"

const LIMIT_MS = 600_000

test(
  "fetching opencode, whose install script runs it, leaves the user's HOME alone",
  async () => {
    await using sandbox = Sandbox.create()
    const npm = async (key: string) => (await Bun.$`npm config get ${key}`.cwd(homedir()).text()).trim()
    const script = `const { Binary } = await import(${JSON.stringify(Bun.resolveSync("../src/rehearsal/binary", import.meta.dir))})
    console.log(await Binary.ensure(${JSON.stringify(Stage.PINS["2.x"])}))`
    // The fetch needs this machine's way to the registry, and only its HOME is another.
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("XDG_"))),
      ...sandbox.env,
      npm_config_userconfig: await npm("userconfig"),
      npm_config_cache: await npm("cache"),
      TENURE_HOST_CACHE: join(sandbox.root, "hosts"),
    }

    const { stdout, stderr } = await sandbox.run([process.execPath, "--eval", script], { env, limitMs: LIMIT_MS })

    expect(stderr).toBe("")
    expect(readdirSync(sandbox.home, { recursive: true }).filter((path) => path.includes("opencode"))).toEqual([])
    expect((await sandbox.run([stdout.trim(), "--version"])).exit).toBe(0)
  },
  LIMIT_MS,
)
