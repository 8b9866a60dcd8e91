import { Session } from "@tenure/schema/session"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"
import { Query } from "../query"

export const SessionGroup = HttpApiGroup.make("session").add(
  HttpApiEndpoint.get("list", "/api/session", {
    query: { ...Query.sessionFilter, limit: Query.limit },
    success: Schema.Array(Session.Info),
  }).annotateMerge(describe("Sessions with their totals, most recently active first.")),
)
