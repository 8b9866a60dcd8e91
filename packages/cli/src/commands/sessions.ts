import { Effect, Option } from "effect"
import { Command, Flag } from "effect/cli"
import { Format } from "../format"
import { Output } from "../output"
import { Table } from "../table"
import { TeamService } from "../team-service"
import { WhichSession } from "../which-session"

const SHOWN = 30

const count = (value: number | undefined): string => (value === undefined ? "?" : Format.count(value))

const COLUMNS: Table.Column<WhichSession.Session>[] = [
  { title: "session", cell: ({ id }) => id },
  { title: "host", cell: ({ host }) => host },
  { title: "last active", cell: ({ active_at }) => Format.time(active_at) },
  { title: "state", cell: ({ end_reason }) => (end_reason ? `handed over (${end_reason})` : "live") },
  { title: "model", cell: ({ model }) => model ?? "" },
  { title: "turns", cell: ({ turns }) => count(turns), right: true },
  { title: "calls", cell: ({ calls }) => count(calls), right: true },
  {
    title: "tokens",
    cell: ({ tokens }) => Format.count(tokens.input + tokens.cache_read + tokens.cache_write + tokens.output),
    right: true,
  },
  { title: "cost", cell: ({ cost }) => Format.usd(cost), right: true },
  { title: "directory", cell: ({ directory }) => directory },
]

const OWNER: Table.Column<WhichSession.Session> = { title: "owner", cell: ({ owner }) => owner ?? "" }

export const sessions = Command.make(
  "sessions",
  {
    ...WhichSession.flags,
    limit: Flag.Int("limit").pipe(
      Flag.withDescription(`How many to list: ${SHOWN}, or all with --json`),
      Flag.optional,
    ),
    team: TeamService.flag,
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ host, session, team, json, ...given }) {
    const limit = Option.getOrElse(given.limit, () => (json ? undefined : SHOWN))
    const list = yield* TeamService.choose(team)((client) => client.session.list({ host, session, limit }))
    yield* Output.print(json, list, () =>
      list.length === 0
        ? ["No session yet. `tenure install` watches new ones, and `tenure import` reads those you had."]
        : [
            ...Table.render(list, list.some(({ owner }) => owner) ? [OWNER, ...COLUMNS] : COLUMNS),
            ...(list.some(({ calls }) => calls === undefined)
              ? [
                  "? marks what an import has not read. `tenure import --full` reads it, except in a session that went on live.",
                ]
              : []),
            ...(list.length === limit ? [`These are the latest ${limit}; --limit lists more.`] : []),
          ],
    )
  }),
).pipe(Command.withDescription("List sessions with their totals, latest first."))
