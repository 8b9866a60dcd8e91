import { Intake } from "@tenure/core/team/intake"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"
import { Process } from "../process"

export const teamHandlers = HttpApiBuilder.group(
  Api,
  "team",
  Effect.fnUntraced(function* (handlers) {
    const intake = yield* Intake.Service
    const forwarding = yield* Process.Forwarding
    return handlers.handleAll({
      forward: ({ payload }) => answer(intake.take(payload)),
      flush: () => answer(forwarding.flush),
    })
  }),
)
