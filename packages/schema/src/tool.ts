export * as Tool from "./tool"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"

export const MAX_OFFERS = 2000

/** A tool that a host offers, or an MCP server, whose tools' names start with its own and an underscore. */
export const Offer = Schema.Struct({
  name: Field.Name,
  /** The length of its definitions and of the system text that only describes them. */
  chars: Field.Count,
  /** It is called only from inside this tool. */
  via: optional(Field.Name),
}).annotate({ identifier: "ToolOffer" })
export type Offer = typeof Offer.Type

export const Offers = Schema.Array(Offer).check(Schema.isMaxLength(MAX_OFFERS))

/** What a project has learnt of one tool. */
export const Info = Schema.Struct({
  host: Field.Host,
  ...Offer.fields,
  /** An estimate of what `chars` adds to each request. */
  tokens: Field.Count,
  /** `essential` is never hidden, nor is `kept`, which is the user's choice. */
  state: Schema.Literals(["essential", "kept", "shown", "hidden"]),
  /** The latest sessions in a row that had it and did not call it. */
  unused_sessions: Field.Count,
  used_at: optional(Field.UnixMs),
}).annotate({ identifier: "Tool" })
export type Info = typeof Info.Type

/** A project, by one of its directories or by its ID. */
export const Where = Schema.Struct({ directory: optional(Field.Path), project: optional(Field.Path) })
export type Where = typeof Where.Type

export const Change = Schema.Struct({
  ...Where.fields,
  host: optional(Field.Host),
  /** `keep`: never hide them. `restore`: show them, and learn anew whether they are used. */
  action: Schema.Literals(["keep", "restore"]),
  /** All of the project's tools when absent, but for those that are kept. */
  names: optional(Schema.Array(Field.Name).check(Schema.isMaxLength(MAX_OFFERS))),
}).annotate({ identifier: "ToolChange" })
export type Change = typeof Change.Type
