export * as WhichSession from "./which-session"
import { isAbsolute, relative } from "node:path"
import { Effect, Option } from "effect"
import { Flag } from "effect/cli"
import type { Client } from "@tenure/client"
import { Failure } from "./failure"
import { Service } from "./service"

const RECENT = 200

export type Session = Awaited<ReturnType<Client["session"]["list"]>>[number]

export const optionalText = (name: string, description: string): Flag.Flag<string | undefined> =>
  Flag.String(name).pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

export const flags = {
  session: optionalText("session", "A session's ID, as `tenure sessions` lists it"),
  host: optionalText("host", "Only this host's sessions"),
}

function isInside(folder: string, directory: string): boolean {
  const path = relative(folder, directory)
  return !path.startsWith("..") && !isAbsolute(path)
}

/** The session with this ID, or with no ID the latest one in the working directory. */
export const find = Effect.fnUntraced(function* (wanted: {
  readonly session?: string
  readonly host?: string
}): Effect.fn.Return<Session, Failure> {
  const { session, host } = wanted
  const found = yield* Service.ask((client) => client.session.list({ session, host, limit: RECENT }))
  if (session === undefined) {
    const latest = found.find(({ directory }) => isInside(directory, process.cwd()))
    return (
      latest ??
      (yield* new Failure({
        message: "No recent session ran in this directory. Name one with --session; `tenure sessions` lists them.",
      }))
    )
  }
  if (found.length > 1) {
    return yield* new Failure({
      message: `Several hosts have a session "${session}". Choose with --host: ${found.map((one) => one.host).join(", ")}.`,
    })
  }
  return (
    found[0] ?? (yield* new Failure({ message: `No session "${session}" is known. \`tenure sessions\` lists them.` }))
  )
})
