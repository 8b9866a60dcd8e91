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
    host: Flag.String("host").pipe(
      Flag.withDescription("Listen on this address, such as 0.0.0.0, and not on loopback alone"),
      Flag.optional,
    ),
    names: Flag.String("name").pipe(
      Flag.withDescription("Also answer under this host name; may be repeated"),
      Flag.atLeast(0),
    ),
    background: Flag.Boolean("background").pipe(Flag.withDefault(false), Flag.withHidden),
  },
  Effect.fnUntraced(function* ({ port, host, ...given }) {
    const { Daemon } = yield* Effect.promise(() => import("@tenure/sdk/daemon/daemon"))
    const running = Daemon.run({
      home: Home.locate(),
      port: Option.getOrUndefined(port),
      host: Option.getOrUndefined(host),
      ...given,
    })
    yield* Effect.mapError(running, ({ message }) => new Failure({ message }))
  }),
).pipe(Command.withDescription("Run the service in the foreground. It otherwise starts by itself."))
