export * as SideCall from "./side-call"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"
import { ModelChoice } from "./session-model"
import { Tokens } from "./tokens"

export const MAX_PROMPT_CHARS = 100_000

export const Request = Schema.Struct({
  /** Give one to make a retry safe. */
  id: optional(Field.Name),
  host: Field.Host,
  session: Field.Name,
  prompt: Schema.String.check(Schema.isMinLength(1), Schema.isMaxLength(MAX_PROMPT_CHARS)),
  /** `false` answers at once, with the call still queued. */
  wait: optional(Schema.Boolean),
}).annotate({ identifier: "SideCallRequest" })
export type Request = typeof Request.Type

/**
 * `refused`: the provider or the host said no. `unusable`: it was paid for, but is no answer.
 * `lost`: no result came in time. `skipped`: never sent, because of a cap, a switch or its age.
 */
export const Failure = Schema.Literals(["refused", "unusable", "lost", "skipped"])
export type Failure = typeof Failure.Type

export const Info = Schema.Struct({
  id: Field.Name,
  host: Field.Host,
  session: Field.Name,
  /** `user` for one that was asked for; else the part of Tenure that made it. */
  purpose: Schema.String,
  state: Schema.Literals(["queued", "sent", "answered", "failed"]),
  ...ModelChoice.fields,
  text: optional(Schema.String),
  failure: optional(Failure),
  /** Names the model, why it was chosen, and the provider's answer. */
  error: optional(Schema.String),
  tokens: optional(Tokens),
  cost: optional(Field.Usd),
  /** The route gave no usage, so tokens and cost are worked out from the length of the text. */
  estimated: Schema.Boolean,
  at: Field.UnixMs,
}).annotate({ identifier: "SideCall" })
export type Info = typeof Info.Type
