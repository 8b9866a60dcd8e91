export * as Flag from "./flag"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"

export const Rule = Schema.Literals(["cycle", "failure", "repeat", "undo", "rewrite", "stall", "wait", "budget"])
export type Rule = typeof Rule.Type

/** The judge picks its advice from these, so that no text of its own ever reaches the agent. */
export const Remedy = Schema.Literals(["diagnose", "environment", "reread", "act", "rethink", "ask"])
export type Remedy = typeof Remedy.Type

export const Verdict = Schema.Struct({
  stuck: Schema.Boolean,
  confidence: Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 })),
  remedy: optional(Remedy),
  /** The judge's own words. It has read tool output, so they are for the user only. */
  reason: optional(Schema.String),
}).annotate({ identifier: "Verdict" })
export type Verdict = typeof Verdict.Type

/**
 * `spared`: the judge saw no loop, or was unsure. `unjudged`: there was no judge, and the loop was not certain.
 * `dropped`: the agent had recovered or stopped first. `reported`: only the user was told.
 */
export const Outcome = Schema.Literals([
  "judging",
  "spared",
  "unjudged",
  "dropped",
  "nudged",
  "reported",
  "stopped",
  "shadow",
])
export type Outcome = typeof Outcome.Type

/** One time that the loop guard spoke up. */
export const Info = Schema.Struct({
  id: Field.Name,
  host: Field.Host,
  /** The user's session, also when it was a sub-agent that looped. */
  session: Field.Name,
  /** The sub-agent's own session. */
  child: optional(Field.Name),
  at: Field.UnixMs,
  /** How many tool calls the guard had seen by then. */
  call: Field.Count,
  rule: Rule,
  evidence: Schema.String,
  verdict: optional(Verdict),
  /** Why the judge gave no verdict. */
  error: optional(Schema.String),
  outcome: Outcome,
  /** What the agent was told. */
  nudge: optional(Schema.String),
  /** The judge's model. */
  model: optional(Schema.String),
  /** What the judge cost, in USD. Absent while it runs, and when the price is unknown. */
  cost: optional(Field.Usd),
  estimated: Schema.Boolean,
}).annotate({ identifier: "Flag" })
export type Info = typeof Info.Type
