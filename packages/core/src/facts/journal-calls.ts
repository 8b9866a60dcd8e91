export * as JournalCalls from "./journal-calls"
import type { Event } from "@tenure/schema/event"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { FromEvent } from "../call/from-event"
import type { ToolCall } from "../call/tool-call"
import type { Errors } from "../errors"

export interface Joined {
  readonly id: string
  readonly call: ToolCall.Info
  readonly directory: string
}

/** Calls that never end must not pile up. */
const MAX_OPEN_CALLS = 200

/** Takes one session's events in turn, and gives a call when both of its events have come, in either order. */
export function joiner(): (event: Event.Info) => Joined | undefined {
  const open = new Map<string, Event.Of<"tool.start" | "tool.end">>()
  return (event) => {
    if (event.type !== "tool.start" && event.type !== "tool.end") return undefined
    const other = open.get(event.call)
    const [start, end] = event.type === "tool.start" ? [event, other] : [other, event]
    if (start?.type === "tool.start" && end?.type === "tool.end") {
      open.delete(event.call)
      return { id: event.call, call: FromEvent.toolCall(start, end), directory: start.directory }
    }
    if (open.set(event.call, event).size > MAX_OPEN_CALLS) open.delete(open.keys().next().value!)
    return undefined
  }
}

/** A session's last events before `seq`, oldest first. */
export const before = (
  sql: SqlClient,
  session: string,
  seq: number,
  limit: number,
): Effect.Effect<Event.Info[], Errors.Store> =>
  Effect.map(
    sql<{
      body: string
    }>`SELECT body FROM event WHERE session = ${session} AND seq < ${seq} ORDER BY seq DESC LIMIT ${limit}`,
    (rows) => rows.map(({ body }): Event.Info => JSON.parse(body)).reverse(),
  )
