import { Effect, Option } from "effect"
import { Argument, Command, Flag } from "effect/cli"
import { Failure } from "../failure"
import { Format } from "../format"
import { Output } from "../output"
import { projectFlag } from "../project-flag"
import { Service } from "../service"
import { TeamService } from "../team-service"
import { WhichSession } from "../which-session"

export const forget = Command.make(
  "forget",
  {
    id: Argument.String("session").pipe(Argument.withDescription("The same as --session"), Argument.optional),
    ...WhichSession.flags,
    project: projectFlag("A whole project: its ID, or a folder in it"),
    team: Flag.withDescription(TeamService.flag, "Erase it at the team instead, with an admin's token"),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ id, host, team, json, ...given }) {
    const session = Option.getOrUndefined(id) ?? given.session
    if (session === undefined && given.project === undefined) {
      return yield* new Failure({
        message: "Say what to erase: `tenure forget SESSION`, or `tenure forget --project FOLDER`.",
      })
    }
    const project = yield* TeamService.project(team, given.project)
    const gone = yield* TeamService.choose(team)((client) => client.history.forget({ session, host, project }))
    const link = team ? undefined : yield* Service.ask((client) => client.team.flush())
    const team_problem = link?.url && link.problem
    const atTeam = team_problem
      ? `The team's copy is not erased yet, and will be once it answers. ${team_problem}`
      : "What this machine sent to its team is erased there too."
    return yield* Output.print(json, { ...gone, team_problem }, () => [
      gone.project === undefined
        ? `Erased session ${session}.`
        : `Erased project ${gone.project} and its ${Format.plural(gone.sessions, "session")}.`,
      ...(link?.url ? [atTeam] : []),
      "The host's own history and your backups are as they were. No import brings it back.",
    ])
  }),
).pipe(Command.withDescription("Erase a session or a project for good."))
