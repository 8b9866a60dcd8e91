export * as ProjectName from "./project-name"
import { isAbsolute } from "node:path"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Projects } from "./projects"

/** Turns what a user calls a project, its ID or a directory in it, into its ID. */
export const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const projects = yield* Projects.Service

  return Effect.fnUntraced(function* (name: string) {
    if (!isAbsolute(name)) return name
    // A folder may since have gone or gained a remote, while its sessions keep the ID that they began with.
    const known = yield* sql`SELECT 1 AS found FROM session WHERE project = ${name} LIMIT 1`
    return known.length > 0 ? name : (yield* projects.of(name)).id
  })
})
