export * as Fact from "./fact"
import { Schema } from "effect"
import { Event } from "./event"
import { Field } from "./field"
import { optional } from "./optional"

export const MAX_TEXT_CHARS = 300

/** A failure in one session, and what got past it. */
export const Evidence = Schema.Struct({
  host: Field.Host,
  session: Field.Name,
  at: Field.UnixMs,
  failed: Schema.String,
  /** The line of its output that says best what went wrong. It is for people, and never shown to an agent. */
  error: Schema.String,
  /** The commands that got past it, in order. */
  worked: Schema.Array(Schema.String),
  /** What the detour took: its calls, and an estimate of their tokens. */
  calls: Field.Count,
  tokens: Field.Count,
}).annotate({ identifier: "FactEvidence" })
export type Evidence = typeof Evidence.Type

/** A failure that a fact is the fix for. */
export const Trigger = Schema.Struct({
  /** How the failing command starts, such as `python -m pytest`. */
  command: Schema.String,
  /** Equal for failures with one cause. */
  error: Schema.String,
  /** The cause in Tenure's own words, where it is one that Tenure knows. */
  reason: optional(Schema.String),
}).annotate({ identifier: "FactTrigger" })
export type Trigger = typeof Trigger.Type

export const Kind = Schema.Literals(["command", "variable", "option", "setup", "proposed", "user"])
export type Kind = typeof Kind.Type

export const State = Schema.Literals(["active", "retired", "forgotten"])
export type State = typeof State.Type

export const Info = Schema.Struct({
  id: Schema.String,
  project: Schema.String,
  text: Schema.String,
  /** The part of the text that is not made from `triggers`. */
  advice: optional(Schema.String),
  kind: Kind,
  state: State,
  /** Why it was retired. */
  retired_for: optional(Schema.String),
  /** How the command that works starts. */
  works: optional(Schema.String),
  /** The variables or options that it needs, by name. */
  needs: Schema.Array(Schema.String),
  /** The folder that it is true in, from the top of the repository. Absent when it is true in any. */
  folder: optional(Schema.String),
  triggers: Schema.Array(Trigger),
  /** The files that it rests on, and the checkout in which they were seen. */
  files: Schema.Array(Schema.String),
  checkout: optional(Schema.String),
  /** The latest few, oldest first. */
  evidence: Schema.Array(Evidence),
  /** How many hand-overs taught it or followed it. */
  uses: Field.Count,
  /** When it was last taught, followed, added or restored. */
  at: Field.UnixMs,
}).annotate({ identifier: "Fact" })
export type Info = typeof Info.Type

export const Listed = Schema.Struct({
  ...Info.fields,
  /** A session that started now would get it. */
  injected: Schema.Boolean,
}).annotate({ identifier: "ListedFact" })
export type Listed = typeof Listed.Type

/** A project, by one of its directories or by its ID. */
export const where = { directory: optional(Field.Path), project: optional(Field.Path) }

/** A tool call that has just ended. */
export const Call = Schema.Struct({
  ...Event.Origin.fields,
  tool: Field.Name,
  input: Schema.Json,
  output: Schema.String,
  exit: optional(Schema.Int),
}).annotate({ identifier: "FactCall" })
export type Call = typeof Call.Type

export const Fix = Schema.Struct({ fix: optional(Schema.String) }).annotate({ identifier: "FactFix" })
export type Fix = typeof Fix.Type

export const Addition = Schema.Struct({
  ...where,
  text: Schema.String,
}).annotate({ identifier: "FactAddition" })
export type Addition = typeof Addition.Type
