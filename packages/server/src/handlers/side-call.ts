import { SideCalls } from "@tenure/core/side-call/side-calls"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const sideCallHandlers = HttpApiBuilder.group(
  Api,
  "sideCall",
  Effect.fnUntraced(function* (handlers) {
    const sideCalls = yield* SideCalls.Service
    return handlers.handleAll({
      model: ({ query }) => answer(sideCalls.model(query.host, query.session)),
      ask: ({ payload }) => answer(sideCalls.ask(payload)),
      list: ({ query }) => answer(sideCalls.list(query)),
    })
  }),
)
