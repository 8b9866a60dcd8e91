import { Status } from "@tenure/schema/status"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup, HttpApiSchema } from "effect/http-api"
import { describe } from "../describe"

export const ServiceGroup = HttpApiGroup.make("service").add(
  HttpApiEndpoint.get("health", "/api/health", { success: Status.Health }).annotateMerge(
    describe("Which service answers here."),
  ),
  HttpApiEndpoint.get("status", "/api/status", { success: Status.Info }).annotateMerge(
    describe("Live sessions, today's spend, and what needs attention."),
  ),
  HttpApiEndpoint.get("metrics", "/metrics", { success: Schema.String.pipe(HttpApiSchema.asText()) }).annotateMerge(
    describe("Metrics in Prometheus's text format."),
  ),
  HttpApiEndpoint.post("stop", "/api/stop").annotateMerge(describe("Ends the service.")),
)
