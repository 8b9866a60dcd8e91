import { Handovers } from "@tenure/core/handover/handovers"
import { Timer } from "@tenure/core/handover/timer"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"
import { EventStream } from "../event-stream"

export const handoverHandlers = HttpApiBuilder.group(
  Api,
  "handover",
  Effect.fnUntraced(function* (handlers) {
    const handovers = yield* Handovers.Service
    const timer = yield* Timer.Service
    return handlers.handleAll({
      list: ({ query }) => answer(handovers.list(query)),
      now: ({ payload }) => answer(timer.now(payload)),
      stream: ({ query, headers }) =>
        Effect.succeed(
          EventStream.respond(handovers.stream({ ...query, after: headers["last-event-id"] ?? query.after })),
        ),
    })
  }),
)
