export * as Exchange from "./exchange"

// How a hook talks to the service. It imports nothing: the agent waits while it loads, and some hosts give a shim no Node.

/** The longest that a hook waits for the service. */
export const DEADLINE_MS = 1000
/** The same at a session's start, where the facts are at stake. */
export const FIRST_DEADLINE_MS = 1500
/** The same where the service has to be started first. */
export const START_DEADLINE_MS = 3000
/** While a miss is noted, hooks wait only this long. */
export const SHORT_DEADLINE_MS = 25

/** A hook leaves this file when the service misses a deadline. A service that runs takes it away each second. */
export const missPath = (home: string): string => `${home}/deadline-missed`
/** In the place of an event's name: the caller has waited out the deadline itself, and cannot leave the note. */
export const AFTER_MISS = "after-miss"

/** `TENURE_PLAN_DEADLINE_MS` is for machines so slow, or tests so loaded, that the usual deadlines are always missed. */
export const atLeast = (usualMs: number, given: string | undefined): number => Math.max(usualMs, Number(given) || 0)

/** Holds the service's version. An answer without it is someone else's, and never reaches the host. */
export const VERSION_HEADER = "tenure-version"
/** Holds a directory, URL-encoded, in which side calls wait for a process with the host's environment. */
export const WORK_HEADER = "tenure-work"

export interface Address {
  readonly url: string
  readonly token: string
  readonly pid: number
}

/** What a hook knows of its host, besides the payload. */
export interface Context {
  readonly event?: string
  readonly pid?: number
  /** Absent from a shim that cannot read the environment: then those of the session's last hook hold. */
  readonly settings?: Readonly<Record<string, string | number | boolean>>
}

export function request({ url, token }: Address, host: string, { event, pid, settings }: Context, body: string) {
  const query = Object.entries({ event, pid, settings: settings && JSON.stringify(settings) }).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${encodeURIComponent(value)}`,
  )
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" }
  return {
    url: `${url}/api/hook/${encodeURIComponent(host)}?${query.join("&")}`,
    init: { method: "POST", headers, body, redirect: "manual" as const },
  }
}
