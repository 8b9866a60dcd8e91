import { afterEach } from "bun:test"
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Connect } from "@tenure/client/link/connect"
import { Succession } from "@tenure/sdk/daemon/succession"
import { Self } from "../src/self"

export async function until<A>(probe: () => A | Promise<A>, limitMs = 60_000): Promise<NonNullable<A>> {
  for (const began = Date.now(); Date.now() - began < limitMs; await Bun.sleep(25)) {
    const found = await probe()
    if (found) return found
  }
  throw new Error(`Still not true after ${limitMs} ms: ${probe.toString()}`)
}

/** Call it once in a test file. Each user it makes has a throw-away HOME and no host, and is cleared away after the test. */
export function users() {
  const made: { root: string; home: string }[] = []
  afterEach(async () => {
    for (const { root, home } of made.splice(0)) {
      await Succession.vacate(home)
      rmSync(root, { recursive: true, maxRetries: 5 })
    }
  })
  return () => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), "tenure user ")))
    const [home, project] = [join(root, "state"), join(root, "project")]
    mkdirSync(project)
    made.push({ root, home })
    const env = { HOME: root, USERPROFILE: root, TE_HOME: home, SYSTEMROOT: process.env.SYSTEMROOT }
    const spawn = (args: string[], more = {}) =>
      Bun.spawn([...Self.target().command, ...args], {
        cwd: project,
        env: { ...env, ...more },
        stdout: "pipe",
        stderr: "pipe",
      })
    const run = async (args: string[], more = {}) => {
      const child = spawn(args, more)
      const [out, err, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited])
      return { out, err, code }
    }
    const json = async (args: string[], more = {}) => JSON.parse((await run([...args, "--json"], more)).out)
    const connect = () => Connect.ensure(Self.target(env), 60_000)
    return { root, home, project, env, spawn, run, json, connect }
  }
}
