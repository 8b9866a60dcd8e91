export * as Succession from "./succession"
import { existsSync } from "node:fs"
import { Connect } from "@tenure/client/link/connect"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Lock } from "./lock"

const LIMIT_MS = 30_000
const POLL_MS = 20

export type Outcome = { readonly lock: Lock.Held } | { readonly incumbent: DaemonFile.Info }

/**
 * Takes a home's lock. A service that holds it is asked to stop if `replaces` says so, and is otherwise the outcome.
 * No process is ever killed: a stale file may name someone else's.
 */
export async function take(home: string, replaces: (incumbent: DaemonFile.Info) => boolean): Promise<Outcome> {
  for (const began = performance.now(); performance.now() - began < LIMIT_MS;) {
    const lock = Lock.attempt(home)
    if (lock) return { lock }
    const running = await Connect.running(home)
    if (running && !replaces(running.info)) return { incumbent: running.info }
    await running?.client.service.stop({ signal: AbortSignal.timeout(2000) }).catch(() => {})
    await Bun.sleep(POLL_MS * (1 + Math.random()))
  }
  const holder = DaemonFile.readLive(home)
  throw new Error(
    `${holder ? `The service in process ${holder.pid}` : "Another Tenure process"} holds ${home} and does not answer. End that process.`,
  )
}

/** Stops the service, waits until it has let go of the store, and tells whether there was one. */
export async function vacate(home: string): Promise<boolean> {
  if (!existsSync(home)) return false
  let stopped: number | undefined
  // A host at work may start the next service at once. That one is not ours to stop.
  const outcome = await take(home, ({ pid }) => (stopped ??= pid) === pid)
  if ("lock" in outcome) outcome.lock.release()
  return stopped !== undefined
}
