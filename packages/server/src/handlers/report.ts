import { Reports } from "@tenure/core/report/reports"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const reportHandlers = HttpApiBuilder.group(
  Api,
  "report",
  Effect.fnUntraced(function* (handlers) {
    const reports = yield* Reports.Service
    return handlers.handleAll({
      get: ({ query }) => answer(reports.get(query)),
      timeline: ({ query }) => answer(reports.timeline(query)),
    })
  }),
)
