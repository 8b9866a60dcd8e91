import { Effect, Option } from "effect"
import { Argument, Command } from "effect/cli"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { WhichSession } from "../which-session"

export const handover = Command.make(
  "handover",
  {
    id: Argument.String("session").pipe(
      Argument.withDescription("The latest in this directory when left out"),
      Argument.optional,
    ),
    ...WhichSession.flags,
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ id, session, host, json }) {
    const found = yield* WhichSession.find({ session: Option.getOrUndefined(id) ?? session, host })
    const done = yield* Service.ask((client) => client.handover.now({ host: found.host, session: found.id }))
    yield* Output.print(json, done, () => [
      found.state === "live"
        ? `Handed over ${done.host} session ${done.session}: ${Format.plural(done.events, "event")}.`
        : `Nothing is new in ${done.host} session ${done.session} since its hand-over at ${Format.time(done.at)} (${done.end_reason}).`,
    ])
  }),
).pipe(Command.withDescription("Hand a session over now."))
