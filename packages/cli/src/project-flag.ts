import { existsSync } from "node:fs"
import { resolve } from "node:path"
import { Flag } from "effect/cli"
import { WhichSession } from "./which-session"

/** A project's ID stays as it is. A folder is made absolute, since the service runs elsewhere. */
export const projectFlag = (description: string): Flag.Flag<string | undefined> =>
  Flag.map(WhichSession.optionalText("project", description), (name) =>
    name && existsSync(name) ? resolve(name) : name,
  )
