import type { Client } from "@tenure/client"
import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { Failure } from "../failure"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { Table } from "../table"

type Tool = Awaited<ReturnType<Client["context"]["tools"]>>[number]

const host = Flag.String("host").pipe(Flag.optional, Flag.withDescription("Only this host"))
const names = Argument.String("name").pipe(Argument.variadic())

function toolLines(found: readonly Tool[]): string[] {
  if (found.length === 0)
    return ["Nothing is known of this project's tools yet. Tenure learns them from the sessions that it is handed."]
  const hidden = found.filter(({ state }) => state === "hidden")
  return [
    ...Table.render(found, [
      { title: "host", cell: (tool) => tool.host },
      { title: "tool", cell: ({ name, via }) => (via ? `${name} (in ${via})` : name) },
      { title: "state", cell: ({ state }) => state },
      { title: "tokens", cell: ({ tokens }) => (tokens > 0 ? Format.count(tokens) : ""), right: true },
      { title: "sessions unused", cell: ({ unused_sessions }) => String(unused_sessions), right: true },
      { title: "last used", cell: ({ used_at }) => (used_at ? Format.time(used_at) : "never") },
    ]),
    ...(hidden.length > 0
      ? ["", "The agent can ask for a hidden tool. `tenure tools keep NAME` never hides one."]
      : []),
  ]
}

const list = Effect.fnUntraced(function* (given: { readonly host: Option.Option<string>; readonly json: boolean }) {
  const found = yield* Service.ask((client) => client.context.tools({ directory: process.cwd() }))
  const wanted = found.filter((tool) => tool.host === Option.getOrElse(given.host, () => tool.host))
  yield* Output.print(given.json, wanted, toolLines)
})

const change = (action: "keep" | "restore") =>
  Command.make(
    action,
    { names, host, json: Output.json },
    Effect.fnUntraced(function* (given) {
      if (action === "keep" && given.names.length === 0)
        return yield* new Failure({
          message: "Name the tools to keep. `tenure config set prune_tools false` keeps all.",
        })
      const wanted = {
        host: Option.getOrUndefined(given.host),
        names: given.names.length > 0 ? given.names : undefined,
      }
      const found = yield* Service.ask((client) =>
        client.context.changeTools({ directory: process.cwd(), action, ...wanted }),
      )
      return yield* Output.print(given.json, found, () => [...toolLines(found), "This holds from the next session on."])
    }),
  )

export const tools = Command.make("tools", { host, json: Output.json }, list).pipe(
  Command.withDescription("List this project's tools, and which of them are left out of requests."),
  Command.withSubcommands([
    Command.make("show", { host, json: Output.json }, list).pipe(
      Command.withDescription("The same as `tenure tools`."),
    ),
    change("keep").pipe(Command.withDescription("Never hide these tools.")),
    change("restore").pipe(
      Command.withDescription("Show these tools again, or all, and learn anew whether they are used."),
    ),
  ]),
)
