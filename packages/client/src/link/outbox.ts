export * as Outbox from "./outbox"
import type { Event } from "@tenure/schema/event"
import type { Client } from "../generated/client"
import type { Line } from "./line"
import { Spool } from "./spool"
import { Wait } from "./wait"

/** Gets a shim's events to the service, in order and at least once, without making the agent wait. */
export interface Interface {
  readonly add: (event: Event.Info) => void
  /** The types of the events that are not stored yet. */
  readonly held: () => Event.Info["type"][]
  /** Whether this service is known to be Tenure's, and to have read the spool. */
  readonly isCaughtUp: (client: Client) => boolean
  /**
   * Lets a request that stores events itself take along all that are not stored yet. If it fails they stay here.
   * Some may be under way already; the service takes those as exact retries.
   */
  readonly carry: <T>(client: Client, signal: AbortSignal, send: (events: Event.Info[]) => Promise<T>) => Promise<T>
  /** Sends what is left, or else spools it. Tells whether the service has everything. */
  readonly close: (limitMs: number) => Promise<boolean>
}

export interface Options {
  readonly line: Line.Interface
  /** Redacts and bounds an event. It runs after the hook has returned, and before anything is sent or spooled. */
  readonly scrub: (event: Event.Info) => Event.Info
  readonly onError: (error: unknown) => void
}

/** Long enough to keep a step's events back until its successor has its plan: they are stored while the model thinks. */
const BATCH_MS = 100
/** After these the agent needs nothing from the service for a while, so all that is held goes at once. */
const LULLS: ReadonlySet<Event.Info["type"]> = new Set(["prompt", "step.start", "turn.end", "wait.start", "end"])
const SEND_LIMIT_MS = 5000
const FIRST_RETRY_MS = 250
const MAX_RETRY_MS = 30_000

export function create({ line, scrub, onError }: Options): Interface {
  let raw: Event.Info[] = []
  const unstored = new Set<Event.Info>()
  /** The service that has read the spool since anything was last put there. Newer events must not overtake those. */
  let caughtUp: Client | undefined
  let spools = 0
  let timer: ReturnType<typeof setTimeout> | undefined
  let retry: ReturnType<typeof setTimeout> | undefined
  let retryMs = FIRST_RETRY_MS
  let sending = false
  let closed = false
  /** A send that is still open after the close would keep the host from exiting. */
  const abandoned = new AbortController()

  function pending(): Event.Info[] {
    for (const event of raw) {
      try {
        unstored.add(scrub(event))
      } catch (error) {
        onError(error)
      }
    }
    raw = []
    return [...unstored]
  }

  const held: Interface["held"] = () => [...unstored, ...raw].map(({ type }) => type)

  function spool(): void {
    const events = pending()
    unstored.clear()
    caughtUp = undefined
    spools++
    try {
      Spool.write(line.home, events)
    } catch (error) {
      onError(error)
    }
  }

  const carry: Interface["carry"] = async (client, signal, send) => {
    while (caughtUp !== client) {
      const before = spools
      await line.confirm(client, signal)
      if (Spool.files(line.home).length > 0) await client.event.drainSpool({ signal })
      if (spools === before) caughtUp = client
    }
    const events = pending()
    const result = await send(events)
    for (const event of events) unstored.delete(event)
    return result
  }

  /** A batch that the service rejects is spooled too: reading the spool, it sets aside only the events at fault. */
  async function deliver(limitMs: number): Promise<boolean> {
    const stored = await Wait.atMost(limitMs, async (late) => {
      const client = line.open()
      if (!client) return false
      const signal = AbortSignal.any([late, abandoned.signal])
      await carry(client, signal, async (events) => events.length > 0 && client.event.send({ events }, { signal }))
      return true
    }).catch(() => false)
    if (stored || abandoned.signal.aborted) return stored === true
    line.doubt()
    spool()
    return false
  }

  async function flush(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    if (sending || closed) return
    sending = true
    const stored = await deliver(SEND_LIMIT_MS)
    sending = false
    clearTimeout(retry)
    if (closed) return
    retryMs = stored ? FIRST_RETRY_MS : Math.min(retryMs * 2, MAX_RETRY_MS)
    if (!stored) retry = setTimeout(schedule, retryMs).unref()
    if (held().some((type) => LULLS.has(type))) await flush()
    else if (held().length > 0) schedule()
  }

  function schedule(): void {
    timer ??= setTimeout(() => void flush(), BATCH_MS).unref()
  }

  process.on("exit", spool)
  return {
    add(event) {
      raw.push(event)
      if (closed) spool()
      else if (LULLS.has(event.type)) setImmediate(() => void flush())
      else schedule()
    },
    held,
    isCaughtUp: (client) => caughtUp === client,
    carry,
    async close(limitMs) {
      closed = true
      clearTimeout(timer)
      clearTimeout(retry)
      const stored = await deliver(limitMs)
      abandoned.abort()
      process.off("exit", spool)
      return stored
    },
  }
}
