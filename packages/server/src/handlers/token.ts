import { Tokens } from "@tenure/core/team/tokens"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const tokenHandlers = HttpApiBuilder.group(
  Api,
  "token",
  Effect.fnUntraced(function* (handlers) {
    const tokens = yield* Tokens.Service
    return handlers.handleAll({
      list: () => answer(tokens.list),
      create: ({ payload }) => answer(tokens.create(payload.name, payload.role)),
      revoke: ({ payload }) => answer(tokens.revoke(payload.name)),
    })
  }),
)
