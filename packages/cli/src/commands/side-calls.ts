import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { Format } from "../format"
import { Output } from "../output"
import { Service } from "../service"
import { Table } from "../table"
import { Text } from "../text"
import { WhichSession } from "../which-session"

const SHOWN = 30

export const sideCalls = Command.make(
  "side-calls",
  {
    ...WhichSession.flags,
    limit: Flag.Int("limit").pipe(
      Flag.withDescription(`How many of the latest to list: ${SHOWN}, or all with --json`),
      Flag.optional,
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ host, session, json, ...given }) {
    const limit = Option.getOrElse(given.limit, () => (json ? undefined : SHOWN))
    const list = yield* Service.ask((client) => client.sideCall.list({ host, session, limit }))
    yield* Output.print(json, list, () =>
      list.length === 0
        ? ["Tenure has made no side call."]
        : Table.render(list, [
            { title: "time", cell: ({ at }) => Format.time(at) },
            { title: "session", cell: (call) => call.session },
            { title: "purpose", cell: ({ purpose }) => purpose },
            { title: "model", cell: ({ model, source }) => `${model ?? "the host's choice"} (${source})` },
            {
              title: "cost",
              cell: ({ tokens, cost, estimated }) =>
                tokens ? `${Format.usd(cost)}${estimated && cost !== undefined ? " (estimate)" : ""}` : "",
              right: true,
            },
            { title: "result", cell: ({ state, error, text }) => error ?? Text.clip(text ?? state, 60) },
          ]),
    )
  }),
).pipe(Command.withDescription("List Tenure's own model calls, with their cost."))
