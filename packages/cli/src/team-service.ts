export * as TeamService from "./team-service"
import { type Client, createClient } from "@tenure/client"
import { Home } from "@tenure/client/link/home"
import { Membership } from "@tenure/client/link/membership"
import { Effect } from "effect"
import { Flag } from "effect/cli"
import { attempt, Failure, messageOf } from "./failure"
import { Service } from "./service"

export const flag = Flag.Boolean("team").pipe(Flag.withDefault(false), Flag.withDescription("Ask the team's service"))

export const fromEnvironment = (): Membership.Info =>
  Membership.parse({ url: process.env.TE_URL, token: process.env.TE_TOKEN })

const find: Effect.Effect<Membership.Info | undefined, Failure> = attempt(async () => {
  if (process.env.TE_DATABASE_URL) return undefined
  return process.env.TE_URL ? fromEnvironment() : Membership.read(Home.locate())
})

export const askAt = <A>(team: Membership.Info, call: (client: Client) => Promise<A>): Effect.Effect<A, Failure> =>
  Effect.tryPromise({
    try: () => call(createClient(team)),
    catch: (error) => new Failure({ message: `The team at ${team.url}: ${messageOf(error)}` }),
  })

/** Asks the team's service. On a machine that has joined none, such as a node, that is the one here. */
export const ask = <A>(call: (client: Client) => Promise<A>): Effect.Effect<A, Failure> =>
  Effect.flatMap(find, (team) => (team ? askAt(team, call) : Service.ask(call)))

/** What the service that `--team` chooses calls a project. */
export const project = Effect.fnUntraced(function* (team: boolean, name: string | undefined) {
  if (name === undefined || !team || !(yield* find)) return name
  return yield* attempt(async () =>
    (await import("@tenure/sdk/team/team-project")).TeamProject.named(Home.locate(), name),
  )
})

/** The service that a command's `--team` flag chooses. */
export const choose = (team: boolean): typeof ask => (team ? ask : Service.ask)
