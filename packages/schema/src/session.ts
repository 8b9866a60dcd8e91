export * as Session from "./session"
import { Schema } from "effect"
import { Field } from "./field"
import { EndReason } from "./handover-event"
import { optional } from "./optional"
import { QuietPolicy } from "./quiet-policy"
import { ModelChoice, SessionModel } from "./session-model"
import { Tokens } from "./tokens"

/** A session is named by its host and the host's own ID for it. */
export const Ref = Schema.Struct({ host: Field.Host, session: Field.Name }).annotate({ identifier: "SessionRef" })
export type Ref = typeof Ref.Type

/** A session together with its child sessions. */
export const Info = Schema.Struct({
  id: Field.Name,
  host: Field.Host,
  project: Schema.String,
  directory: Schema.String,
  /** On a team's service, the name of the token that reported it. */
  owner: optional(Schema.String),
  model: optional(SessionModel),
  state: Schema.Literals(["live", "handed_over"]),
  /** Of the latest hand-over; absent while the session is live. */
  end_reason: optional(EndReason),
  started_at: Field.UnixMs,
  active_at: Field.UnixMs,
  /** Each is absent when an import has read the session's requests, but not its prompts and tool calls. */
  turns: optional(Field.Count),
  calls: optional(Field.Count),
  tokens: Tokens,
  /** Absent when the price of any request is unknown. */
  cost: optional(Field.Usd),
}).annotate({ identifier: "Session" })
export type Info = typeof Info.Type

export const Live = Schema.Struct({
  ...Info.fields,
  quiet: QuietPolicy,
  /** Whether work in flight holds the window open. */
  busy: Schema.Boolean,
  /** When it is handed over if nothing more happens. */
  handover_at: optional(Field.UnixMs),
  side_call: ModelChoice,
}).annotate({ identifier: "LiveSession" })
export type Live = typeof Live.Type
