import { Dashboard } from "@tenure/schema/dashboard"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const DashboardGroup = HttpApiGroup.make("dashboard").add(
  HttpApiEndpoint.post("ticket", "/api/dashboard/ticket", { success: Dashboard.Ticket }).annotateMerge(
    describe("A ticket with which one browser, opening `/#ticket=…` on this node, signs in as the caller."),
  ),
)
