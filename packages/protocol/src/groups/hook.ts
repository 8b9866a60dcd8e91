import { Event } from "@tenure/schema/event"
import { Field } from "@tenure/schema/field"
import { optional } from "@tenure/schema/optional"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

const HostJson = Schema.Record(Schema.String, Schema.Json)

export const HookGroup = HttpApiGroup.make("hook").add(
  HttpApiEndpoint.post("call", "/api/hook/:host", {
    params: { host: Field.Host },
    query: {
      /** The hook's name, for a host whose payloads do not carry it. */
      event: optional(Field.Name),
      pid: Event.Origin.fields.pid,
      settings: optional(Schema.fromJsonString(Field.Environment)),
    },
    payload: HostJson,
    success: HostJson,
  }).annotateMerge(describe("Takes a hook's payload as a known host sends it, and answers in that host's format.")),
)
