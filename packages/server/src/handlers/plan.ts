import { Planner } from "@tenure/core/plan/planner"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"

export const planHandlers = HttpApiBuilder.group(
  Api,
  "plan",
  Effect.fnUntraced(function* (handlers) {
    const planner = yield* Planner.Service
    return handlers.handleAll({ next: ({ payload }) => answer(planner.next(payload)) })
  }),
)
