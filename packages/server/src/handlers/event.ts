import { Journal } from "@tenure/core/journal/journal"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"
import { Process } from "../process"

export const eventHandlers = HttpApiBuilder.group(
  Api,
  "event",
  Effect.fnUntraced(function* (handlers) {
    const journal = yield* Journal.Service
    const spooled = yield* Process.Spooled
    return handlers.handleAll({
      send: ({ payload }) => answer(journal.admit(payload.events, { resume: payload.resume })),
      drainSpool: () => answer(spooled.drain),
    })
  }),
)
