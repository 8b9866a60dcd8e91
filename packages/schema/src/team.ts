export * as Team from "./team"
import { Schema } from "effect"
import { Event } from "./event"
import { Field } from "./field"
import { optional } from "./optional"
import { Saving } from "./saving"
import { Session } from "./session"
import { SideCall } from "./side-call"
import { StatedTokens } from "./tokens"

/** Each may do what the one before it may, and more. */
export const Role = Schema.Literals(["reporter", "member", "admin"])
export type Role = typeof Role.Type

export const TokenName = Schema.String.check(
  Schema.isPattern(/^[\p{L}\p{N}][\p{L}\p{N}._@-]{0,63}$/u, {
    expected: "a name of at most 64 letters, digits, dots, dashes, underscores and @",
  }),
)

export const Token = Schema.Struct({
  /** Sessions belong to the name, so a new token under it carries on where a revoked one stopped. */
  name: TokenName,
  role: Role,
  created_at: Field.UnixMs,
  revoked_at: optional(Field.UnixMs),
}).annotate({ identifier: "Token" })
export type Token = typeof Token.Type

export const NewToken = Schema.Struct({ ...Token.fields, token: Schema.String }).annotate({ identifier: "NewToken" })
export type NewToken = typeof NewToken.Type

/** What only a session's own machine can find out. */
export const Place = Schema.Struct({
  ...Session.Ref.fields,
  project: Field.Path,
  checkout: Field.Path,
  /** The user's own settings there. It is their model account that the team's side calls use. */
  settings: Field.Environment,
})
export type Place = typeof Place.Type

/** A side call that a machine made, for the team or for itself. */
export const Call = Schema.Struct({
  ...SideCall.Info.fields,
  purpose: Field.Name,
  source: Field.Name,
  tokens: optional(StatedTokens),
  cost: optional(Field.StatedUsd),
  charged: optional(Field.StatedUsd),
})
export type Call = typeof Call.Type

const Amount = Schema.Finite.check(Schema.isBetween({ minimum: -1e12, maximum: 1e12 }))

/** What one mechanism has saved a session in a quarter of an hour. */
export const Saved = Schema.Struct({
  ...Session.Ref.fields,
  at: Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: 8.64e15 })),
  mechanism: Saving.Mechanism,
  shadow: Schema.Literals([0, 1]),
  tokens: Amount,
  gross: Amount,
  rewrite_cost: Amount,
  recalls: Amount,
  recall_cost: Amount,
})
export type Saved = typeof Saved.Type

const MAX_ITEMS = 1000
const few = <S extends Schema.Top>(item: S) => Schema.Array(item).check(Schema.isMaxLength(MAX_ITEMS))

/** The next part of a machine's journal. An empty one says that the machine is still there. Safe to repeat. */
export const Batch = Schema.Struct({
  machine: Field.Name,
  /** By the machine's clock, and how far behind the last receipt found that. */
  sent_at: optional(Field.UnixMs),
  lag_ms: optional(Schema.Finite),
  /** The place in the machine's journal that the team should have reached; absent when it can go no further back. */
  after: optional(Field.Count),
  /** The place that the team reaches with this batch. */
  through: optional(Field.Count),
  events: few(Event.Info),
  places: few(Place),
  /** More events wait, so what looks like silence may not be. */
  more: Schema.Boolean,
  /** Sessions that ended with no event to say so. */
  closed: few(Schema.Struct({ ...Session.Ref.fields, reason: Schema.Literals(["recovered", "manual"]) })),
  calls: few(Call),
  savings: few(Saved),
  /** Sessions that the user has had erased. */
  forgotten: few(Session.Ref),
}).annotate({ identifier: "TeamBatch" })
export type Batch = typeof Batch.Type

const runner = { host: Field.Host, directory: Field.Path }

export const Receipt = Schema.Struct({
  /** Events that the team will never take. It has stored all others. */
  rejected: Schema.Array(Schema.Struct({ id: Field.Name, reason: Schema.String })),
  /** The team's side calls that this machine may claim. */
  waiting: Schema.Array(Schema.Struct({ ...runner, id: Field.Name, session: Field.Name, source: Schema.String })),
  /** Where a hand-over is being learnt from, so that a side call may follow. */
  learning: Schema.Array(Schema.Struct(runner)),
  lag_ms: optional(Schema.Finite),
  /** The team has lost what followed this place in the journal, as after a restore, and took nothing of the batch. */
  lacks_after: optional(Field.Count),
}).annotate({ identifier: "TeamReceipt" })
export type Receipt = typeof Receipt.Type

/** How a machine stands with its team. */
export const Link = Schema.Struct({
  /** Absent when it is in none. */
  url: optional(Schema.String),
  unsent_events: Field.Count,
  problem: optional(Schema.String),
}).annotate({ identifier: "TeamLink" })
export type Link = typeof Link.Type
