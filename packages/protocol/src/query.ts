export * as Query from "./query"
import { Field } from "@tenure/schema/field"
import { optional } from "@tenure/schema/optional"
import { Schema } from "effect"

export const sessionFilter = { host: optional(Field.Host), session: optional(Field.Name) }
export const limit = optional(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 1_000_000 })))
