import { existsSync } from "node:fs"
import { Home } from "@tenure/client/link/home"
import { Membership } from "@tenure/client/link/membership"
import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { attempt, Failure } from "../failure"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { TeamService } from "../team-service"

const CHECK_LIMIT_MS = 20_000

/** A service takes its role when it starts. */
const stopService = attempt(async () =>
  (await import("@tenure/sdk/daemon/succession")).Succession.vacate(Home.locate()),
)

const flush = Effect.fnUntraced(function* ({ json }: { readonly json: boolean }) {
  const link = yield* Service.ask((client) => client.team.flush())
  if (link.problem) {
    const kept = link.unsent_events > 0 ? ` Kept for later: ${Format.plural(link.unsent_events, "event")}.` : ""
    return yield* new Failure({ message: `${link.problem}${kept}` })
  }
  return yield* Output.print(json, link, ({ url }) => [
    url
      ? `The team at ${url} is up to date.`
      : "This machine is in no team. Set TE_URL and TE_TOKEN, then run `tenure team join`.",
  ])
})

const join = Command.make(
  "join",
  { json: Output.json },
  Effect.fnUntraced(function* (given) {
    const team = yield* attempt(async () => TeamService.fromEnvironment())
    yield* TeamService.askAt(team, (client) => client.service.health({ signal: AbortSignal.timeout(CHECK_LIMIT_MS) }))
    const wasMember = existsSync(Membership.path(Home.locate()))
    yield* attempt(async () => Membership.write(Home.locate(), team))
    if (!wasMember) yield* stopService
    yield* flush(given)
  }),
).pipe(Command.withDescription("Check TE_URL and TE_TOKEN, and forward to that team from now on."))

const leave = Command.make(
  "leave",
  { json: Output.json },
  Effect.fnUntraced(function* ({ json }) {
    if (process.env.TE_URL)
      return yield* new Failure({
        message: "Unset TE_URL first, for your agents too, or the machine would join again.",
      })
    const left = existsSync(Membership.path(Home.locate()))
    if (left) {
      yield* Effect.ignore(Service.ask((client) => client.team.flush()))
      Membership.remove(Home.locate())
      yield* stopService
      // Its first start outside the team is what ends the forwarding for good.
      yield* Service.connect
    }
    return yield* Output.print(json, { left }, () => [
      left ? "This machine has left its team." : "This machine is in no team.",
    ])
  }),
).pipe(Command.withDescription("Stop forwarding. What the team has stays there."))

const move = Command.make(
  "move",
  {
    owner: Flag.String("owner").pipe(
      Flag.withDescription("The name of the token that the sessions go to"),
      Flag.optional,
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ owner, json }) {
    const url = process.env.TE_DATABASE_URL?.trim()
    if (!url) return yield* new Failure({ message: "Set TE_DATABASE_URL to the PostgreSQL database to move into." })
    const rows = yield* attempt(async () =>
      (await import("@tenure/sdk/team/move")).Move.run(Home.locate(), url, Option.getOrUndefined(owner)),
    )
    return yield* Output.print(json, { rows }, () => [
      `Copied ${Format.plural(rows.session ?? 0, "session")} and ${Format.plural(rows.event ?? 0, "event")}. The SQLite store stays where it is.`,
    ])
  }),
).pipe(Command.withDescription("Copy this machine's store into the empty database at TE_DATABASE_URL."))

export const team = Command.make("team", { json: Output.json }, flush).pipe(
  Command.withDescription("Send the team all that it lacks, and say how the link stands."),
  Command.withSubcommands([join, leave, move]),
)
