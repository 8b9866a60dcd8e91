import { Home } from "@tenure/client/link/home"
import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { Failure } from "../failure"

export const serve = Command.make(
  "serve",
  {
    port: Flag.Int("port").pipe(
      Flag.filter(
        (port) => port >= 0 && port <= 65_535,
        () => "a port from 0 to 65535",
      ),
      Flag.withDescription("Listen here, and from now on"),
      Flag.optional,
    ),
    background: Flag.Boolean("background").pipe(Flag.withDefault(false), Flag.withHidden),
  },
  Effect.fnUntraced(function* ({ port, background }) {
    const { Daemon } = yield* Effect.promise(() => import("@tenure/sdk/daemon/daemon"))
    const running = Daemon.run({ home: Home.locate(), port: Option.getOrUndefined(port), background })
    yield* Effect.mapError(running, ({ message }) => new Failure({ message }))
  }),
).pipe(Command.withDescription("Run the service in the foreground. It otherwise starts by itself."))
