export * as Call from "./call"
import { Redact } from "@tenure/rules/redact"
import type { SideCall } from "@tenure/schema/side-call"

const MAX_TEXT_CHARS = 200_000

/** A row of the `side_call` table. */
export interface Row {
  readonly id: string
  readonly session: string
  readonly root: string
  readonly host: string
  readonly session_id: string
  readonly directory: string
  /** On a team's service, whose model account pays. Caps and pauses are each owner's own. */
  readonly owner: string | null
  readonly purpose: string
  readonly prompt: string
  /** JSON that the purpose gets back with the answer. */
  readonly payload: string
  readonly attempt: number
  readonly state: SideCall.Info["state"]
  readonly model: string | null
  readonly source: string
  readonly at: number
  readonly not_before: number
  /** While queued, when it is too old to send. Once sent, the end of its lease. */
  readonly deadline: number
  readonly sent_at: number | null
  readonly ended_at: number | null
  /** What counts against the caps: the reservation, then the cost. Null when nothing can have been spent. */
  readonly charged: number | null
  readonly text: string | null
  readonly failure: SideCall.Failure | null
  readonly error: string | null
  readonly tokens: string | null
  readonly cost: number | null
  readonly estimated: number
}

/** PostgreSQL's text holds no NUL. */
export const storable = (text: string, maxChars: number = MAX_TEXT_CHARS): string =>
  Redact.text(text).slice(0, maxChars).replaceAll("\0", "").toWellFormed()

export const toInfo = (row: Row): SideCall.Info => ({
  id: row.id,
  host: row.host,
  session: row.session_id,
  purpose: row.purpose,
  state: row.state,
  model: row.model ?? undefined,
  source: row.source,
  text: row.text ?? undefined,
  failure: row.failure ?? undefined,
  error: row.error ?? undefined,
  tokens: row.tokens === null ? undefined : JSON.parse(row.tokens),
  cost: row.cost ?? undefined,
  estimated: row.estimated === 1,
  at: row.at,
})
