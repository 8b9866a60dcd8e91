import { Event } from "@tenure/schema/event"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const EventGroup = HttpApiGroup.make("event").add(
  HttpApiEndpoint.post("send", "/api/event", { payload: Event.Batch, success: Event.Receipt }).annotateMerge(
    describe("Stores all of the events or none. A known ID is accepted only as an exact retry."),
  ),
  HttpApiEndpoint.post("drainSpool", "/api/event/spool").annotateMerge(
    describe("Stores what shims spooled on this machine, so that newer events cannot overtake it."),
  ),
)
