export * as Valid from "./valid"
import { Event } from "@tenure/schema/event"
import { Result, Schema } from "effect"

const decodeEvent = Schema.decodeUnknownResult(Schema.toType(Event.Info))
const decodeOrigin = Schema.decodeUnknownResult(Schema.toType(Event.Origin))

const faultOf = (result: Result.Result<unknown, Schema.SchemaError>): string | undefined =>
  Result.isFailure(result) ? result.failure.message.slice(0, 300) : undefined

/** What a host wrote has passed no schema yet. A tool's input came from JSON, and may be too deep to walk. */
export const eventFault = (event: Event.Info): string | undefined =>
  faultOf(decodeEvent(event.type === "tool.start" ? { ...event, input: null } : event))

export const originFault = (origin: Event.Origin): string | undefined => faultOf(decodeOrigin(origin))
