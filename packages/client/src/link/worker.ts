export * as Worker from "./worker"
import type { Work } from "@tenure/schema/work"
import { ServiceError } from "../transport"
import type { Line } from "./line"
import { Wait } from "./wait"

/** What a shim can do, by kind of work. The signal aborts when the host is about to exit. */
export type Handlers = {
  readonly [Kind in Work.Item["kind"]]?: (
    item: Extract<Work.Item, { readonly kind: Kind }>,
    exiting: AbortSignal,
  ) => Promise<Work.Outcome>
}

export interface Interface {
  /** Claims no more, and resolves once the work in hand has been reported. */
  readonly stop: () => Promise<void>
  /** Whether the service has, or soon may have, work for this runner. It takes none. */
  readonly expected: (signal: AbortSignal) => Promise<boolean>
}

const CLAIM_WAIT_MS = 30_000
/** Time for a claim's answer to arrive, past which the service counts as stuck. */
const CLAIM_MARGIN_MS = 10_000
const RECONNECT_MS = 500
const REPORT_LIMIT_MS = 5000
const REPORT_TRIES = 20

/** Holds a request open to claim the host's work, does it, and posts the results. */
export function start(
  line: Line.Interface,
  runner: Pick<Work.Claim, "host" | "directory">,
  handlers: Handlers,
): Interface {
  const exiting = new AbortController()
  const inHand = new Set<Promise<void>>()
  const claim = { ...runner, pid: process.pid, kinds: Object.keys(handlers) }

  /** The work may have been paid for, so its result waits out a restart of the service. */
  async function report(result: Work.Result): Promise<void> {
    for (let tries = 0; tries < REPORT_TRIES; tries++) {
      try {
        const client = line.open()
        if (client) return await client.work.finish(result, { signal: AbortSignal.timeout(REPORT_LIMIT_MS) })
      } catch (error) {
        if (error instanceof ServiceError && error.tag && error.status < 500) return
        line.doubt()
      }
      await Wait.sleep(RECONNECT_MS)
    }
  }

  async function perform(item: Work.Item): Promise<void> {
    const handler = handlers[item.kind] as (item: Work.Item, exiting: AbortSignal) => Promise<Work.Outcome>
    const outcome = await Promise.resolve()
      .then(() => handler(item, exiting.signal))
      .catch((error: unknown) => ({ error: error instanceof Error ? error.message : String(error), uncertain: true }))
    await report({ kind: item.kind, id: item.id, ...outcome })
  }

  async function claimOnce(): Promise<void> {
    // After a crash, timers are waiting for a new service. After `tenure stop`, the user wants none.
    const client = line.crashed() ? line.open() : line.peek()
    if (!client) return Wait.sleep(RECONNECT_MS)
    const signal = AbortSignal.any([exiting.signal, AbortSignal.timeout(CLAIM_WAIT_MS + CLAIM_MARGIN_MS)])
    const { work } = await client.work.claim({ ...claim, wait_ms: CLAIM_WAIT_MS }, { signal })
    for (const item of work) {
      const task: Promise<void> = perform(item).finally(() => inHand.delete(task))
      inHand.add(task)
    }
  }

  async function loop(): Promise<void> {
    while (!exiting.signal.aborted) {
      await claimOnce().catch(() => {
        line.doubt()
        return Wait.sleep(RECONNECT_MS)
      })
    }
  }

  void loop()
  return {
    async stop() {
      exiting.abort()
      await Promise.all(inHand)
    },
    async expected(signal) {
      const claimed = await line.peek()?.work.claim({ ...claim, only: "nothing", wait_ms: 0 }, { signal })
      return claimed?.expected ?? false
    },
  }
}
