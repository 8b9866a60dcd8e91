import { Work } from "@tenure/schema/work"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const WorkGroup = HttpApiGroup.make("work").add(
  HttpApiEndpoint.post("claim", "/api/work/claim", { payload: Work.Claim, success: Work.Claimed }).annotateMerge(
    describe("Claims work for a host under a lease, waiting for some if there is none."),
  ),
  HttpApiEndpoint.post("finish", "/api/work/result", { payload: Work.Result }).annotateMerge(
    describe("Reports how claimed work went. Safe to repeat."),
  ),
)
