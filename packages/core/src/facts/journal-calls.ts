export * as JournalCalls from "./journal-calls"
import type { Event } from "@tenure/schema/event"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { Pairs } from "../call/pairs"
import type { ToolCall } from "../call/tool-call"
import type { Errors } from "../errors"
import { Entries } from "../journal/entries"

export interface Joined {
  readonly id: string
  readonly call: ToolCall.Info
  readonly directory: string
}

/** Takes one session's events in turn, and gives a call when both of its events have come, in either order. */
export function joiner(): (event: Event.Info) => Joined | undefined {
  const take = Pairs.joiner()
  return (event) => {
    const finished = take(event)
    return finished && { id: finished.id, call: finished.call, directory: event.directory }
  }
}

/** A session's last events before `seq`, oldest first. */
export const before = (
  sql: SqlClient,
  session: string,
  seq: number,
  limit: number,
): Effect.Effect<Event.Info[], Errors.Store> =>
  Effect.map(Entries.latest(sql, session, limit, seq), (entries) => entries.map(({ event }) => event))
