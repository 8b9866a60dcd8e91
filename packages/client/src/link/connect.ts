export * as Connect from "./connect"
import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import type { Client } from "../generated/client"
import { DaemonFile } from "./daemon-file"
import { Launch } from "./launch"

export interface Connection {
  readonly info: DaemonFile.Info
  readonly client: Client
}

const POLL_MS = 15
const PROBE_MS = 2000

/** Where a service that could not start leaves the reason. */
export const failurePath = (home: string): string => join(home, "start-failure.txt")

/** The service that runs now, of whatever version. It starts none. */
export async function running(home: string, limitMs: number = PROBE_MS): Promise<Connection | undefined> {
  const info = DaemonFile.readLive(home)
  if (!info) return undefined
  const client = DaemonFile.client(info)
  const health = await client.service.health({ signal: AbortSignal.timeout(limitMs) }).catch(() => undefined)
  return health?.service === "tenure" && health.pid === info.pid ? { info, client } : undefined
}

/** A service at least as new as this code, started or replaced if need be. Rejects with the cause past the limit. */
export async function ensure(target: Launch.Target, limitMs: number): Promise<Connection> {
  const began = Date.now()
  const failure = failurePath(target.home)
  for (let left = limitMs; left > 0; left = began + limitMs - Date.now()) {
    const found = await running(target.home, Math.min(left, PROBE_MS))
    if (found && !Launch.supersedes(found.info)) return found
    const failedAt = statSync(failure, { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (failedAt >= began) throw new Error(`The service could not start: ${readFileSync(failure, "utf8")}`)
    Launch.service(target)
    await new Promise((resume) => setTimeout(resume, POLL_MS))
  }
  const stuck = DaemonFile.readLive(target.home)
  const state = stuck ? `(process ${stuck.pid}, ${stuck.url}) did not answer` : "did not start"
  throw new Error(`The service ${state} within ${limitMs / 1000} s. Its log is in ${target.home}.`)
}
