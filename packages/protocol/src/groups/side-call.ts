import { Field } from "@tenure/schema/field"
import { optional } from "@tenure/schema/optional"
import { ModelChoice } from "@tenure/schema/session-model"
import { SideCall } from "@tenure/schema/side-call"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"
import { Query } from "../query"

export const SideCallGroup = HttpApiGroup.make("sideCall").add(
  HttpApiEndpoint.get("model", "/api/side-call/model", {
    query: { host: Field.Host, session: optional(Field.Name) },
    success: ModelChoice,
  }).annotateMerge(describe("The model that a side call would run on now, and why.")),
  HttpApiEndpoint.post("ask", "/api/side-call", { payload: SideCall.Request, success: SideCall.Info }).annotateMerge(
    describe("Asks for a side call and waits for its end. With no host connected, answers with it still queued."),
  ),
  HttpApiEndpoint.get("list", "/api/side-call", {
    query: { ...Query.sessionFilter, id: optional(Field.Name), limit: Query.limit },
    success: Schema.Array(SideCall.Info),
  }).annotateMerge(describe("Side calls, oldest first. `limit` keeps the latest.")),
)
