export * as Event from "./event"
import { Schema } from "effect"
import { Field } from "./field"
import { EndReason } from "./handover-event"
import { optional } from "./optional"
import { SessionModel } from "./session-model"
import { StatedTokens } from "./tokens"

export const MAX_BATCH_EVENTS = 10_000

/** Which session something is about, and what its host knows of it right now. */
export const Origin = Schema.Struct({
  host: Field.Host,
  session: Field.Name,
  directory: Field.Path,
  parent: optional(Field.Name),
  model: optional(SessionModel),
  quiet_ms: optional(Schema.Finite),
  settings: optional(Field.Environment),
  /** The host's process on this machine. Its death tells a crash from silence. */
  pid: optional(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 2 ** 31 - 1 }))),
})
export type Origin = typeof Origin.Type

const event = <const Type extends string, const Fields extends Schema.Struct.Fields>(type: Type, fields: Fields) =>
  Schema.Struct({ type: Schema.Literal(type), id: Field.Name, at: optional(Field.UnixMs), ...Origin.fields, ...fields })

export const Purpose = Schema.Literals(["agent", "title", "compaction"])
export type Purpose = typeof Purpose.Type

const members = [
  event("prompt", { text: Schema.String }),
  event("step.start", {}),
  event("step.end", {
    tokens: StatedTokens,
    cost: optional(Field.StatedUsd),
    /** Under one key, the latest figures win. */
    request: optional(Field.Name),
    /** What the request was for; `agent` when absent. */
    purpose: optional(Purpose),
  }),
  event("tool.start", { call: Field.Name, tool: Field.Name, input: Schema.Json }),
  event("tool.end", {
    call: Field.Name,
    output: Schema.String,
    /** The length of the whole output, when `output` holds only its two ends. */
    output_chars: optional(Field.Count),
    exit: optional(Schema.Int),
    error: optional(Schema.Union([Schema.Boolean, Schema.String])),
  }),
  event("turn.end", { outcome: optional(Schema.Literals(["done", "aborted", "failed"])) }),
  /** The agent stands still until the user grants a permission or answers a question. */
  event("wait.start", {}),
  event("wait.end", {}),
  event("compaction", {}),
  /** Carries only a change to the common fields, such as a model switch. */
  event("update", {}),
  event("end", {
    reason: EndReason,
    /** `true` drops the event when the session has been handed over already, where it would be a stretch by itself. */
    if_live: optional(Schema.Boolean),
  }),
] as const

export const Info = Schema.Union(members).annotate({
  identifier: "Event",
  message: `Expected an event whose "type" is one of ${members.map(({ fields }) => fields.type.literal).join(", ")}`,
})
export type Info = typeof Info.Type
export type Of<Type extends Info["type"]> = Extract<Info, { readonly type: Type }>

export const List = Schema.Array(Info).check(Schema.isMaxLength(MAX_BATCH_EVENTS))

export const Batch = Schema.Struct({
  events: List,
  /** `false` stores the events without waking anything. */
  resume: optional(Schema.Boolean),
}).annotate({ identifier: "EventBatch" })
export type Batch = typeof Batch.Type

export const Receipt = Schema.Struct({
  stored: Field.Count,
  /** Exact retries of events that were stored before, and events that were not needed. */
  repeated: Field.Count,
}).annotate({ identifier: "EventReceipt" })
export type Receipt = typeof Receipt.Type
