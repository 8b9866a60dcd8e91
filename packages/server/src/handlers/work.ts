import { Dispatch } from "@tenure/core/work/dispatch"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const workHandlers = HttpApiBuilder.group(
  Api,
  "work",
  Effect.fnUntraced(function* (handlers) {
    const dispatch = yield* Dispatch.Service
    return handlers.handleAll({
      claim: ({ payload }) => answer(dispatch.claim(payload)),
      finish: ({ payload }) => answer(dispatch.finish(payload)),
    })
  }),
)
