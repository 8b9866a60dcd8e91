import { History } from "@tenure/schema/history"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const HistoryGroup = HttpApiGroup.make("history").add(
  HttpApiEndpoint.get("marks", "/api/import", { success: Schema.Array(History.Mark) }).annotateMerge(
    describe("How far each piece of stored history has been imported."),
  ),
  HttpApiEndpoint.post("add", "/api/import", { payload: History.Batch, success: History.Receipt }).annotateMerge(
    describe("Stores events read from a host's history. What is known already counts once."),
  ),
  HttpApiEndpoint.post("forget", "/api/forget", { payload: History.Forget, success: History.Forgotten }).annotateMerge(
    describe("Erases a session or a project for good. No later import brings it back."),
  ),
)
