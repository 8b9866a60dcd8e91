import { Home } from "@tenure/client/link/home"
import { Effect } from "effect"
import { Command } from "effect/cli"
import { attempt } from "../failure"
import { Output } from "../output"

export const stop = Command.make(
  "stop",
  { json: Output.json },
  Effect.fnUntraced(function* ({ json }) {
    const { Succession } = yield* Effect.promise(() => import("@tenure/sdk/daemon/succession"))
    const stopped = yield* attempt(() => Succession.vacate(Home.locate()))
    yield* Output.print(json, { stopped }, () => [
      stopped ? "The service has stopped." : "The service was not running.",
    ])
  }),
).pipe(Command.withDescription("End the service. The next session or command starts it again."))
