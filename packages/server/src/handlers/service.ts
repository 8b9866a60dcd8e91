import { Journal } from "@tenure/core/journal/journal"
import { Overview } from "@tenure/core/status/overview"
import { Caller } from "@tenure/core/team/caller"
import { Api } from "@tenure/protocol/api"
import { Effect, Metric } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { answer } from "../answer"
import { Meter } from "../meter"
import { Process } from "../process"

export const serviceHandlers = HttpApiBuilder.group(
  Api,
  "service",
  Effect.fnUntraced(function* (handlers) {
    const overview = yield* Overview.Service
    const { version, stop } = yield* Process.Service
    const journal = yield* Journal.Service
    journal.listen((arrivals) => Metric.update(Meter.eventsStored, arrivals.length))
    return handlers.handleAll({
      health: () => Effect.succeed({ service: "tenure" as const, version, pid: process.pid }),
      // A problem may quote a side call's answer, or someone's environment.
      status: () =>
        Caller.Current.use(({ admin }) =>
          Effect.map(answer(overview.status), (status) => (admin ? status : { ...status, problems: [] })),
        ),
      metrics: () => Effect.flatMap(answer(overview.status), Meter.render),
      stop: () => stop,
    })
  }),
)
