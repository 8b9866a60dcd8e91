import { Team } from "@tenure/schema/team"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const TokenGroup = HttpApiGroup.make("token").add(
  HttpApiEndpoint.get("list", "/api/token", { success: Schema.Array(Team.Token) }).annotateMerge(
    describe("The tokens of members and runners, without their secrets."),
  ),
  HttpApiEndpoint.post("create", "/api/token", {
    payload: Schema.Struct({ name: Team.TokenName, role: Team.Role }),
    success: Team.NewToken,
  }).annotateMerge(describe("Makes a token. Only its hash is kept, so this answer is the one place that holds it.")),
  HttpApiEndpoint.post("revoke", "/api/token/revoke", {
    payload: Schema.Struct({ name: Team.TokenName }),
    success: Team.Token,
  }).annotateMerge(describe("Ends a token, on every node at once.")),
)
