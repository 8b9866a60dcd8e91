import { Context } from "@tenure/schema/context"
import { Saving } from "@tenure/schema/saving"
import { Session } from "@tenure/schema/session"
import { Tool } from "@tenure/schema/tool"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

const Tools = Schema.Array(Tool.Info)

export const ContextGroup = HttpApiGroup.make("context").add(
  HttpApiEndpoint.post("next", "/api/context", { payload: Context.Request, success: Context.Answer }).annotateMerge(
    describe("Which tools to hide from a session's next model request, and how to cut its tool outputs."),
  ),
  HttpApiEndpoint.get("saving", "/api/context/saving", {
    query: Saving.Query.fields,
    success: Saving.Info,
  }).annotateMerge(describe("What each way of cutting saved, and what the holdout measured.")),
  HttpApiEndpoint.get("cuts", "/api/context/cut", {
    query: Session.Ref.fields,
    success: Schema.Array(Saving.Cut),
  }).annotateMerge(describe("The cuts made in a session and its children, oldest first.")),
  HttpApiEndpoint.get("tools", "/api/tool", { query: Tool.Where.fields, success: Tools }).annotateMerge(
    describe("The tools of a project, and which of them new sessions go without."),
  ),
  HttpApiEndpoint.post("changeTools", "/api/tool", { payload: Tool.Change, success: Tools }).annotateMerge(
    describe("Keeps or restores tools, from the next session on."),
  ),
)
