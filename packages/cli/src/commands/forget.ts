import { Effect, Option } from "effect"
import { Argument, Command } from "effect/cli"
import { Failure } from "../failure"
import { Format } from "../format"
import { Output } from "../output"
import { projectFlag } from "../project-flag"
import { Service } from "../service"
import { WhichSession } from "../which-session"

export const forget = Command.make(
  "forget",
  {
    id: Argument.String("session").pipe(Argument.withDescription("The same as --session"), Argument.optional),
    ...WhichSession.flags,
    project: projectFlag("A whole project: its ID, or a folder in it"),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ id, host, project, json, ...given }) {
    const session = Option.getOrUndefined(id) ?? given.session
    if (session === undefined && project === undefined) {
      return yield* new Failure({
        message: "Say what to erase: `tenure forget SESSION`, or `tenure forget --project FOLDER`.",
      })
    }
    const gone = yield* Service.ask((client) => client.history.forget({ session, host, project }))
    return yield* Output.print(json, gone, () => [
      gone.project === undefined
        ? `Erased session ${session}.`
        : `Erased project ${gone.project} and its ${Format.plural(gone.sessions, "session")}.`,
      "The host's own history and your backups are as they were. No import brings it back.",
    ])
  }),
).pipe(Command.withDescription("Erase a session or a project for good."))
