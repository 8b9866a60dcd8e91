import { Flags } from "@tenure/core/guard/flags"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const guardHandlers = HttpApiBuilder.group(
  Api,
  "guard",
  Effect.fnUntraced(function* (handlers) {
    const flags = yield* Flags.Service
    return handlers.handleAll({ list: ({ query }) => answer(flags.list(query)) })
  }),
)
