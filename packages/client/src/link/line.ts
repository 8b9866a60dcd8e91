export * as Line from "./line"
import type { Client } from "../generated/client"
import { DaemonFile } from "./daemon-file"
import { Launch } from "./launch"

/** A long-lived shim's way to the service, which may start, stop or be replaced at any time. */
export interface Interface {
  readonly home: string
  /** The service that runs now. The same object for as long as that is the same service. */
  readonly peek: () => Client | undefined
  /** The same, but first starts a service if there is none, or only an older one. */
  readonly open: () => Client | undefined
  /** The process of the service that was seen last. */
  readonly pid: () => number | undefined
  /** Rejects, and starts a service, if the one named in `daemon.json` is gone and its pid or port is another's now. */
  readonly confirm: (client: Client, signal: AbortSignal) => Promise<void>
  /** Says that the service failed to answer, so that the next look is at `daemon.json` again. */
  readonly doubt: () => void
  /** Whether the last service died instead of stopping. */
  readonly crashed: () => boolean
}

/** A service that cannot start is tried less and less often. */
const MAX_LAUNCH_PAUSE_MS = 300_000

export function create(target: Launch.Target, send?: DaemonFile.Send): Interface {
  let known: { readonly info: DaemonFile.Info; readonly client: Client } | undefined
  let launches = 0
  let nextLaunchAt = 0

  function peek(): Client | undefined {
    if (known && DaemonFile.isAlive(known.info.pid)) return known.client
    const info = DaemonFile.readLive(target.home)
    known = info && { info, client: DaemonFile.client(info, send) }
    return known?.client
  }

  function launch(): void {
    if (Date.now() < nextLaunchAt) return
    nextLaunchAt = Date.now() + Math.min(Launch.THROTTLE_MS * 2 ** launches++, MAX_LAUNCH_PAUSE_MS)
    Launch.service(target)
  }

  return {
    home: target.home,
    peek,
    pid: () => known?.info.pid,
    open() {
      const client = peek()
      if (!known || Launch.supersedes(known.info)) launch()
      else [launches, nextLaunchAt] = [0, 0]
      return client
    },
    async confirm(client, signal) {
      const health = await client.service.health({ signal }).catch(() => undefined)
      if (health?.service === "tenure") return
      // One that is only stuck holds the lock, so a second could do nothing but wait.
      if (!signal.aborted) launch()
      throw new Error("Tenure's service does not answer at its address.")
    },
    doubt() {
      known = undefined
    },
    crashed: () => !peek() && DaemonFile.read(target.home) !== undefined,
  }
}
