import { Facts } from "@tenure/core/facts/facts"
import { Fixes } from "@tenure/core/facts/fixes"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const factHandlers = HttpApiBuilder.group(
  Api,
  "fact",
  Effect.fnUntraced(function* (handlers) {
    const facts = yield* Facts.Service
    const fixes = yield* Fixes.Service
    return handlers.handleAll({
      list: ({ query }) => answer(facts.list(query)),
      get: ({ query }) => answer(facts.get(query.id)),
      add: ({ payload }) => answer(facts.add(payload)),
      fix: ({ payload }) => answer(fixes.ofCall(payload)),
      forget: ({ payload }) => answer(facts.forget(payload.id)),
      restore: ({ payload }) => answer(facts.restore(payload.id)),
    })
  }),
)
