import { Field } from "@tenure/schema/field"
import { HandoverEvent } from "@tenure/schema/handover-event"
import { optional } from "@tenure/schema/optional"
import { Session } from "@tenure/schema/session"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup, HttpApiSchema } from "effect/http-api"
import { describe } from "../describe"
import { Query } from "../query"

const query = { ...Query.sessionFilter, after: optional(Field.Count) }

const Message = Schema.Struct({ id: Schema.String, event: Schema.String, data: Schema.fromJsonString(HandoverEvent) })

export const HandoverGroup = HttpApiGroup.make("handover").add(
  HttpApiEndpoint.get("list", "/api/handover", {
    query: { ...query, limit: Query.limit },
    success: Schema.Array(HandoverEvent),
  }).annotateMerge(describe("Hand-overs, oldest first.")),
  HttpApiEndpoint.post("now", "/api/handover", { payload: Session.Ref, success: HandoverEvent }).annotateMerge(
    describe("Hands a session over now. With nothing new since its last hand-over, answers with that one."),
  ),
  HttpApiEndpoint.get("stream", "/api/handover/stream", {
    query,
    headers: { "last-event-id": optional(Field.Count) },
    success: HttpApiSchema.StreamSse({ events: Message }),
  }).annotateMerge(describe("Hand-overs so far, then each new one. Resume with `after` or `Last-Event-ID`.")),
)
