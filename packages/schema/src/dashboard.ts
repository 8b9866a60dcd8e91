export * as Dashboard from "./dashboard"
import { Schema } from "effect"
import { Field } from "./field"

export const Ticket = Schema.Struct({ ticket: Schema.String, expires_at: Field.UnixMs }).annotate({
  identifier: "DashboardTicket",
})
export type Ticket = typeof Ticket.Type
