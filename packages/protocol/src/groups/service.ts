import { Status } from "@tenure/schema/status"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const ServiceGroup = HttpApiGroup.make("service").add(
  HttpApiEndpoint.get("health", "/api/health", { success: Status.Health }).annotateMerge(
    describe("Which service answers here."),
  ),
  HttpApiEndpoint.get("status", "/api/status", { success: Status.Info }).annotateMerge(
    describe("Live sessions, today's spend, and what needs attention."),
  ),
  HttpApiEndpoint.post("stop", "/api/stop").annotateMerge(describe("Ends the service.")),
)
