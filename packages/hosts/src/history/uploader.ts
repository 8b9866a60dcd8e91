export * as Uploader from "./uploader"
import type { Client } from "@tenure/client"
import type { Event } from "@tenure/schema/event"
import type { History } from "@tenure/schema/history"

/** The service stores a batch in one transaction, and a hook may be waiting behind it. */
const BATCH_EVENTS = 2000
const BATCH_CHARS = 2 ** 20

/** Gathers events into batches, and sends each while the next is being read. */
export interface Interface {
  /** The mark goes with the last of the events, so it is never stored ahead of them. */
  readonly add: (events: readonly Event.Info[], before: History.Mark, after: History.Mark) => Promise<void>
  readonly finish: () => Promise<History.Receipt>
}

function charsOf(event: Event.Info): number {
  if (event.type === "tool.start") return JSON.stringify(event.input).length
  return event.type === "tool.end" ? event.output.length : event.type === "prompt" ? event.text.length : 0
}

export function create(client: Client, options: Omit<History.Batch, "parts">): Interface {
  const total = { sessions: 0, skipped: 0 }
  let parts: History.Part[] = []
  let filled = 0
  let sending = Promise.resolve()

  async function send(): Promise<void> {
    await sending
    if (parts.length === 0) return
    sending = client.history.add({ ...options, parts }).then(({ sessions, skipped }) => {
      total.sessions += sessions
      total.skipped += skipped
    })
    // The failure comes out at the next `await sending`.
    sending.catch(() => {})
    parts = []
    filled = 0
    // Lets the request leave before reading takes the thread again.
    await new Promise((resume) => setImmediate(resume))
  }

  return {
    async add(events, before, after) {
      let from = 0
      for (const [index, event] of events.entries()) {
        if (filled >= 1) {
          parts.push({ mark: before, events: events.slice(from, index) })
          from = index
          await send()
        }
        filled += Math.max(1 / BATCH_EVENTS, charsOf(event) / BATCH_CHARS)
      }
      parts.push({ mark: after, events: events.slice(from) })
      if (parts.length >= BATCH_EVENTS) await send()
    },
    async finish() {
      await send()
      await sending
      return total
    },
  }
}
