export * as Launch from "./launch"
import { spawn } from "node:child_process"
import { statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { DaemonFile } from "./daemon-file"
import { Home } from "./home"
import { TeamSwitch } from "./team-switch"
import { Version } from "./version"

/** Where Tenure keeps its state, and how to run its CLI. `install` hands this to each shim. */
export interface Target {
  readonly home: string
  readonly command: readonly string[]
}

export const THROTTLE_MS = 3000

/** The service needs no key or setting of whoever happens to start it. */
const KEPT =
  /^(PATH|PATHEXT|HOME|USERPROFILE|SYSTEMROOT|WINDIR|(LOCAL)?APPDATA|TE?MP|TMPDIR|TZ|XDG_\w+_HOME|NODE_EXTRA_CA_CERTS|TE_URL|TE_TOKEN|TE_DATABASE_URL|TE_OTLP_URL)$/i

/** Whether a service started from here takes that one's place: it is newer, or knows of a team that the other does not. */
export const supersedes = (other: DaemonFile.Info): boolean => Version.isOlder(other.version) || TeamSwitch.isDue(other)

export const stampPath = (home: string): string => join(home, "launched")

/** Runs a `tenure` command that outlives its caller. */
export function detach(target: Target, args: readonly string[], env: NodeJS.ProcessEnv): void {
  const [program = "", ...fixed] = target.command
  Home.ensureFolder(target.home)
  spawn(program, [...fixed, ...args], {
    cwd: target.home,
    env: { ...env, TE_HOME: target.home },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", () => {})
    .unref()
}

/** Starts the service unless someone just did. The service's own lock is what keeps it to one. */
export function service(target: Target): void {
  const stamp = stampPath(target.home)
  if (Math.abs(Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < THROTTLE_MS) return
  Home.ensureFolder(target.home)
  writeFileSync(stamp, "")
  detach(
    target,
    ["serve", "--background"],
    Object.fromEntries(Object.entries(process.env).filter(([name]) => KEPT.test(name))),
  )
}
