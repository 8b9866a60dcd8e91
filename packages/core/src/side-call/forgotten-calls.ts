export * as ForgottenCalls from "./forgotten-calls"
import { Clock, Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { Day } from "../day"

/** Stands for the session in a row that only holds a charge. */
export const NO_SESSION = ""

/** Strips these sessions' calls of today down to when, whose and how much, so that the day's cap still counts them. */
export const keepCharges = Effect.fnUntraced(function* (sql: SqlClient, sessions: readonly string[]) {
  const today = Day.start(yield* Clock.currentTimeMillis)
  const blank = {
    session: NO_SESSION,
    root: NO_SESSION,
    host: "",
    session_id: "",
    directory: "",
    purpose: "",
    source: "",
  }
  const unsaid = { prompt: "", payload: "null", model: null, text: null, error: null, tokens: null, cost: null }
  const closed = { state: "answered", failure: null, forwarded: 1 }
  yield* sql`DELETE FROM side_call WHERE root = ${NO_SESSION} AND sent_at < ${today}`
  yield* sql`UPDATE side_call SET ${sql.update({ ...blank, ...unsaid, ...closed })},
      id = CAST(${crypto.randomUUID()} AS TEXT) || CAST(seq AS TEXT), ended_at = sent_at
    WHERE sent_at >= ${today} AND charged IS NOT NULL AND ${sql.in("session", sessions)}`
})
