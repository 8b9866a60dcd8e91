import { Cutter } from "@tenure/core/context/cutter"
import { Accounts } from "@tenure/core/context/saving/accounts"
import { Tools } from "@tenure/core/context/tools/tools"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const contextHandlers = HttpApiBuilder.group(
  Api,
  "context",
  Effect.fnUntraced(function* (handlers) {
    const cutter = yield* Cutter.Service
    const accounts = yield* Accounts.Service
    const tools = yield* Tools.Service
    return handlers.handleAll({
      next: ({ payload }) => answer(cutter.next(payload)),
      saving: ({ query }) => answer(accounts.total(query)),
      cuts: ({ query }) => answer(accounts.cuts(query)),
      tools: ({ query }) => answer(tools.list(query)),
      changeTools: ({ payload }) => answer(tools.change(payload)),
    })
  }),
)
