export * as History from "./history"
import { Schema } from "effect"
import { Event } from "./event"
import { Field } from "./field"
import { optional } from "./optional"

/** How far one piece of a host's stored history, such as a transcript, has been imported. */
export const Mark = Schema.Struct({
  /** Names the piece without giving its path away. */
  source: Field.Name,
  /** Changes when the piece does. Absent until it has been read to its end. */
  stamp: optional(Field.Name),
  /** The reader's own note of where to go on. */
  cursor: optional(Schema.String),
}).annotate({ identifier: "ImportMark" })
export type Mark = typeof Mark.Type

/** Any JSON value, without the walk through it that `Schema.Unknown` makes. */
const Unchecked = Schema.declare((_value): _value is unknown => true, { toCodecJson: () => undefined })

export const Part = Schema.Struct({
  mark: Mark,
  /** Checked one by one, so that one bad event costs only itself. */
  events: Schema.Array(Unchecked).check(Schema.isMaxLength(Event.MAX_BATCH_EVENTS)),
})
export type Part = typeof Part.Type

export const Batch = Schema.Struct({
  /** `usage` books requests alone. `all` also hands prompts and tool calls over to the learners. */
  detail: Schema.Literals(["usage", "all"]),
  /** Lets the learners make side calls, within their caps. */
  side_calls: optional(Schema.Boolean),
  parts: Schema.Array(Part).check(Schema.isMaxLength(Event.MAX_BATCH_EVENTS)),
}).annotate({ identifier: "ImportBatch" })
export type Batch = typeof Batch.Type

export const Receipt = Schema.Struct({
  /** Those that were not known before. A child session counts with its parent. */
  sessions: Schema.Int,
  /** Events that were not valid. */
  skipped: Field.Count,
}).annotate({ identifier: "ImportReceipt" })
export type Receipt = typeof Receipt.Type

/** One session with its children, or one project. */
export const Forget = Schema.Struct({
  session: optional(Field.Name),
  /** Needed only when two hosts have a session of that ID. */
  host: optional(Field.Host),
  /** A project's ID, or a directory in it. */
  project: optional(Field.Path),
}).annotate({ identifier: "Forget" })
export type Forget = typeof Forget.Type

export const Forgotten = Schema.Struct({ sessions: Field.Count, project: optional(Schema.String) }).annotate({
  identifier: "Forgotten",
})
export type Forgotten = typeof Forgotten.Type
