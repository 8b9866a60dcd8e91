import { Effect } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { Output } from "../output"
import { Table } from "../table"
import { TeamService } from "../team-service"

const name = Argument.String("name")
const day = (at: number | undefined): string => (at === undefined ? "" : new Date(at).toISOString().slice(0, 10))

const create = Command.make(
  "create",
  {
    name,
    role: Flag.Literals("role", ["reporter", "member", "admin"]).pipe(
      Flag.withDefault("reporter"),
      Flag.withDescription("A reporter forwards and reads totals; a member also edits facts; an admin does anything"),
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ json, ...given }) {
    const made = yield* TeamService.ask((client) => client.token.create(given))
    yield* Output.print(json, made, () => [
      `The ${made.role} token of ${made.name}, shown only now:`,
      "",
      `TE_TOKEN=${made.token}`,
    ])
  }),
).pipe(Command.withDescription("Make a token for a member or a runner."))

const revoke = Command.make(
  "revoke",
  { name, json: Output.json },
  Effect.fnUntraced(function* ({ json, ...given }) {
    const revoked = yield* TeamService.ask((client) => client.token.revoke(given))
    yield* Output.print(json, revoked, () => [`The token of ${revoked.name} is revoked.`])
  }),
).pipe(Command.withDescription("End a token, at once."))

export const token = Command.make(
  "token",
  { json: Output.json },
  Effect.fnUntraced(function* ({ json }) {
    yield* Output.print(json, yield* TeamService.ask((client) => client.token.list()), (tokens) =>
      tokens.length === 0
        ? ["No token yet. `tenure token create NAME` makes one."]
        : Table.render(tokens, [
            { title: "name", cell: (one) => one.name },
            { title: "role", cell: ({ role }) => role },
            { title: "created", cell: ({ created_at }) => day(created_at) },
            { title: "revoked", cell: ({ revoked_at }) => day(revoked_at) },
          ]),
    )
  }),
).pipe(
  Command.withDescription("List a team's tokens, or make or revoke one."),
  Command.withSubcommands([create, revoke]),
)
