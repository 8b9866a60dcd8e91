import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpServerResponse } from "effect/http"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"
import { Hooks } from "../hooks"

export const hookHandlers = HttpApiBuilder.group(
  Api,
  "hook",
  Effect.fnUntraced(function* (handlers) {
    const hooks = yield* Hooks.Service
    return handlers.handleRaw(
      "call",
      Effect.fnUntraced(function* ({ params, query, request }) {
        const body = yield* Effect.orDie(request.text)
        const { reply, headers } = yield* answer(hooks.answer({ ...params, ...query, body }))
        return HttpServerResponse.jsonUnsafe(reply, { headers })
      }),
    )
  }),
)
