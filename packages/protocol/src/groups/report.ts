import { Report } from "@tenure/schema/report"
import { Session } from "@tenure/schema/session"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const ReportGroup = HttpApiGroup.make("report").add(
  HttpApiEndpoint.get("get", "/api/report", { query: Report.Query.fields, success: Report.Info }).annotateMerge(
    describe("Spend by day, month, project, model, host or session, with its waste and what Tenure saved."),
  ),
  HttpApiEndpoint.get("timeline", "/api/report/timeline", {
    query: Session.Ref.fields,
    success: Report.Timeline,
  }).annotateMerge(describe("One session's requests, with the size of their context and their cache misses.")),
)
