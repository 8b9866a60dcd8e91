import { Overview } from "@tenure/core/status/overview"
import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"
import { Process } from "../process"

export const serviceHandlers = HttpApiBuilder.group(
  Api,
  "service",
  Effect.fnUntraced(function* (handlers) {
    const overview = yield* Overview.Service
    const { version, stop } = yield* Process.Service
    return handlers.handleAll({
      health: () => Effect.succeed({ service: "tenure" as const, version, pid: process.pid }),
      status: () => answer(overview.status),
      stop: () => stop,
    })
  }),
)
