export * as Delivery from "./delivery"
import { Schema } from "effect"

/**
 * `steer` reaches the agent at its next turn boundary, `queue` once it is idle.
 * `interrupt` ends its turn. `notice` is for the user alone.
 */
export const Mode = Schema.Literals(["steer", "queue", "interrupt", "notice"])
export type Mode = typeof Mode.Type

/** `sent`: a runner took it and has not reported back. `dropped`: its moment passed first. */
export const State = Schema.Literals(["pending", "sent", "delivered", "dropped", "failed"])
export type State = typeof State.Type

/** Text that follows the result of a tool call, in this request and in every later one. */
export const Appended = Schema.Struct({ call: Schema.String, text: Schema.String }).annotate({ identifier: "Appended" })
export type Appended = typeof Appended.Type
