import { Sessions } from "@tenure/core/session/sessions"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const sessionHandlers = HttpApiBuilder.group(
  Api,
  "session",
  Effect.fnUntraced(function* (handlers) {
    const sessions = yield* Sessions.Service
    return handlers.handleAll({ list: ({ query }) => answer(sessions.list(query)) })
  }),
)
