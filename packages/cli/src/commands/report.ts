import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { Failure } from "../failure"
import { Output } from "../output"
import { projectFlag } from "../project-flag"
import { ReportView } from "../report-view"
import { TeamService } from "../team-service"
import { WhichSession } from "../which-session"

const BY = ["day", "month", "project", "model", "host", "session"] as const
const SESSIONS_SHOWN = 30

/** Also takes the form without dashes. */
const day = (name: string, description: string): Flag.Flag<string | undefined> =>
  Flag.map(WhichSession.optionalText(name, description), (text) => text?.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3"))

export const report = Command.make(
  "report",
  {
    grouping: Argument.Literals("by", BY).pipe(
      Argument.withDescription("The same as --by"),
      Argument.withDefault("day"),
    ),
    by: Flag.Literals("by", BY).pipe(Flag.withDescription("What a row is: a day when left out"), Flag.optional),
    since: day("since", "The first day, as YYYY-MM-DD"),
    until: day("until", "The last day"),
    zone: WhichSession.optionalText("timezone", "The time zone of days, when not this machine's"),
    host: WhichSession.flags.host,
    project: projectFlag("Only this project: its ID, or a folder in it"),
    sort: Flag.Literals("sort", ["time", "cost"]).pipe(
      Flag.withDescription("The order of days, months and sessions"),
      Flag.withDefault("time"),
    ),
    limit: Flag.Int("limit").pipe(
      Flag.withDescription(`How many rows: all, or ${SESSIONS_SHOWN} sessions in a table`),
      Flag.optional,
    ),
    csv: Flag.Boolean("csv").pipe(Flag.withDefault(false), Flag.withDescription("Print the rows as CSV")),
    team: TeamService.flag,
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ team, json, csv, grouping, zone = ReportView.zone(), ...given }) {
    if (json && csv) return yield* new Failure({ message: "Choose either --json or --csv." })
    const by = Option.getOrElse(given.by, () => grouping)
    const limit = Option.getOrElse(given.limit, () => (by === "session" && !json && !csv ? SESSIONS_SHOWN : undefined))
    const project = yield* TeamService.project(team, given.project)
    const found = yield* TeamService.choose(team)((client) => client.report.get({ ...given, project, by, zone, limit }))
    if (csv) return yield* Output.write(ReportView.csv(found))
    const narrowed = given.since ?? given.until ?? given.host ?? given.project
    const nothing = narrowed
      ? "No request matches."
      : "No spend yet. `tenure import` reads the sessions you had, and `tenure install` watches new ones."
    return yield* Output.print(json, found, () =>
      found.total.requests + found.savings.side_calls === 0 ? [nothing] : ReportView.lines(found),
    )
  }),
).pipe(Command.withDescription("Show what agents cost, where it was wasted, and what Tenure saved."))
