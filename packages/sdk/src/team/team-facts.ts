export * as TeamFacts from "./team-facts"
import type { Client } from "@tenure/client"
import { Coordinator } from "@tenure/core/effect/coordinator"
import { Errors } from "@tenure/core/errors"
import { Facts } from "@tenure/core/facts/facts"
import { Planner } from "@tenure/core/plan/planner"
import { Projects } from "@tenure/core/project/projects"
import { Mirror } from "@tenure/core/team/mirror"
import { PathProject } from "@tenure/core/team/path-project"
import type { Fact } from "@tenure/schema/fact"
import { Effect, Struct } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Forwarder } from "./forwarder"
import type { Uplink } from "./uplink"

const REQUEST_LIMIT_MS = 5000
/** How long a session's first plan waits for the team: briefly with an older copy at hand, longer with none. */
const REFRESH_WAIT_MS = 200
const FIRST_WAIT_MS = 800
const MAX_SESSIONS_KEPT = 4096

/** The facts of a machine in a team: the team keeps them, and plans are made from a copy, which works offline too. */
export const make = Effect.fnUntraced(function* (
  machine: string,
  uplink: Uplink.Interface,
  forwarder: Forwarder.Interface,
) {
  const sql = yield* SqlClient
  const local = yield* Facts.Service
  const projects = yield* Projects.Service
  const planner = yield* Planner.Service
  const briefed = new Set<string>()

  const copies = yield* Coordinator.make("Copying the team's facts", (project) =>
    uplink
      .call(REQUEST_LIMIT_MS, (client, options) =>
        client.fact.list({ project: PathProject.ofMachine(machine, project), all: true }, options),
      )
      .pipe(
        Effect.flatMap((listed) =>
          Mirror.replace(
            sql,
            project,
            listed.map((fact) => Struct.omit(fact, ["injected"])),
          ),
        ),
        Effect.catchTag("Uplink.Failure", () => Effect.void),
      ),
  )

  planner.before(
    Effect.fnUntraced(function* ({ member: { key, project } }) {
      if (briefed.has(key) || !forwarder.reachable()) return
      const waitMs = (yield* Mirror.holds(sql, { project })) ? REFRESH_WAIT_MS : FIRST_WAIT_MS
      yield* Effect.timeoutOption(copies.join(project), waitMs)
      if (briefed.size >= MAX_SESSIONS_KEPT) briefed.clear()
      briefed.add(key)
    }),
  )

  const projectOf = ({ directory, project }: Facts.Where): Effect.Effect<string | undefined> =>
    directory === undefined ? Effect.succeed(project) : Effect.map(projects.of(directory), ({ id }) => id)

  const atTeam = (
    project: string,
    request: (client: Client, options: { readonly signal: AbortSignal }) => Promise<Fact.Info>,
  ) =>
    uplink.call(REQUEST_LIMIT_MS, request).pipe(
      Effect.mapError(({ message }) => new Errors.Invalid({ message })),
      Effect.tap(() => copies.join(project)),
      Effect.map((fact) => ({ ...fact, project })),
    )

  const change = (action: "forget" | "restore") =>
    Effect.fnUntraced(function* (given: string) {
      const { id, project } = yield* local.get(given)
      if (!(yield* Mirror.holds(sql, { id }))) return yield* local[action](id)
      return yield* atTeam(project, (client, options) => client.fact[action]({ id }, options))
    })

  return Facts.Service.of({
    ...local,
    list: Effect.fnUntraced(function* (filter) {
      const project = yield* projectOf(filter)
      if (project !== undefined) yield* copies.join(project)
      return yield* local.list(filter)
    }),
    add: Effect.fnUntraced(function* (addition) {
      const project = yield* projectOf(addition)
      // With no project, it only says what is missing.
      if (project === undefined) return yield* local.add(addition)
      const fact = { project: PathProject.ofMachine(machine, project), text: addition.text }
      return yield* atTeam(project, (client, options) => client.fact.add(fact, options))
    }),
    forget: change("forget"),
    restore: change("restore"),
  })
})
