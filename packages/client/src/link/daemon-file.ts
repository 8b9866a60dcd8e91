export * as DaemonFile from "./daemon-file"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type Client, createClient } from "../generated/client"

/** Written by a service once it answers, and removed when it ends cleanly. One left by a dead process means a crash. */
export interface Info {
  readonly url: string
  readonly token: string
  readonly pid: number
  readonly version: string
  /** It was started on demand. */
  readonly background?: boolean
  /** It was told of a team, as a member's service or as a node. */
  readonly team?: boolean
  /** Its store is PostgreSQL. */
  readonly node?: boolean
}

export const path = (home: string): string => join(home, "daemon.json")

export function read(home: string): Info | undefined {
  try {
    const info = JSON.parse(new TextDecoder().decode(readFileSync(path(home)))) as Info
    const whole = [info.url, info.token, info.version].every((field) => typeof field === "string") && info.pid > 0
    return whole ? info : undefined
  } catch {
    return undefined
  }
}

export function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks, on Windows too.
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM"
  }
}

/** A dead service's port may be anyone's by now, so its file is not to be trusted with events. */
export function readLive(home: string): Info | undefined {
  const info = read(home)
  return info && isAlive(info.pid) ? info : undefined
}

/** A proxy named in the environment must never see the token or the events. */
export type Send = (url: string, init: RequestInit) => Promise<Response>

const onBun: Send = (url, init) => fetch(url, { ...init, proxy: false } as RequestInit)

export const client = ({ url, token }: Info, send: Send = onBun): Client => createClient({ url, token, fetch: send })
