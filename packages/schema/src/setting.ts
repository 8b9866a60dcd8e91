export * as Setting from "./setting"
import { Schema } from "effect"
import { Field } from "./field"
import { optional } from "./optional"

export const Source = Schema.Literals(["default", "user", "project", "environment"])
export type Source = typeof Source.Type

export const Info = Schema.Struct({
  key: Schema.String,
  /** `null` when it is not set and has no default. */
  value: Schema.Json,
  source: Source,
  description: Schema.String,
  /** Why a value was passed over, or moved into range. */
  problem: optional(Schema.String),
}).annotate({ identifier: "Setting" })
export type Info = typeof Info.Type

export const Change = Schema.Struct({
  key: Field.Name,
  /** As typed on a command line. Absent removes the setting. */
  value: optional(Schema.String.check(Schema.isMaxLength(65_536))),
  /** Makes the change for this directory's project only. */
  directory: optional(Field.Path),
}).annotate({ identifier: "SettingChange" })
export type Change = typeof Change.Type
