import { Flag } from "@tenure/schema/flag"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"
import { Query } from "../query"

export const GuardGroup = HttpApiGroup.make("guard").add(
  HttpApiEndpoint.get("list", "/api/guard", {
    query: { ...Query.sessionFilter, limit: Query.limit },
    success: Schema.Array(Flag.Info),
  }).annotateMerge(
    describe("The loop guard's flags, oldest first, with those of sub-agents. `limit` keeps the latest."),
  ),
)
