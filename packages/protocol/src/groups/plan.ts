import { Plan } from "@tenure/schema/plan"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const PlanGroup = HttpApiGroup.make("plan").add(
  HttpApiEndpoint.post("next", "/api/plan", { payload: Plan.Request, success: Plan.Info }).annotateMerge(
    describe("What to change in a session's next model request."),
  ),
)
