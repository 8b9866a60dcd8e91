import { Team } from "@tenure/schema/team"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const TeamGroup = HttpApiGroup.make("team").add(
  HttpApiEndpoint.post("forward", "/api/team/journal", { payload: Team.Batch, success: Team.Receipt }).annotateMerge(
    describe("On a team's service: takes the next part of a machine's journal."),
  ),
  HttpApiEndpoint.post("flush", "/api/team/flush", { success: Team.Link }).annotateMerge(
    describe("On a machine's service: sends the team all that it lacks, and tells how that went."),
  ),
)
