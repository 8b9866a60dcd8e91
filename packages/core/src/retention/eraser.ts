export * as Eraser from "./eraser"
import type { History } from "@tenure/schema/history"
import { Array, Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"
import { Stale } from "../ledger/stale"
import { ProjectName } from "../project/project-name"
import { Daily } from "../report/daily"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import { ForgottenCalls } from "../side-call/forgotten-calls"
import { Sql } from "../store/sql"
import { Tombstones } from "./tombstones"

const SESSIONS_PER_STATEMENT = 250

export interface Erased {
  readonly members: readonly Member.Info[]
  /** Present when a whole project goes. */
  readonly project?: string
}

/**
 * Deletes, from every table, the rows whose `session` or `root` column holds an erased session's key, or whose
 * `project` column holds an erased project. A feature that keeps anything in another way adds a step.
 */
export interface Interface {
  readonly forget: (what: History.Forget) => Effect.Effect<History.Forgotten, Errors.Any>
  /** The step runs in the transaction, while the rows are still there. */
  readonly before: (step: (erased: Erased) => Effect.Effect<unknown, Errors.Store>) => void
  /** The step runs once the rows are gone: for files, and for what is held in memory. */
  readonly after: (step: (erased: Erased) => Effect.Effect<unknown, Errors.Store>) => void
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Eraser") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const tombstones = yield* Tombstones.Service
    const daily = yield* Daily.Service
    const projectNamed = yield* ProjectName.make
    const stepsBefore: Parameters<Interface["before"]>[0][] = []
    const stepsAfter: Parameters<Interface["after"]>[0][] = []

    type Column = { readonly owner: string; readonly name: string }
    const columns = sql.onDialectOrElse({
      pg: () => sql<Column>`SELECT table_name::text AS owner, column_name::text AS name FROM information_schema.columns
        WHERE table_schema = current_schema()`,
      orElse: () => sql<Column>`SELECT tables.name AS owner, columns.name FROM sqlite_schema AS tables
        JOIN pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'`,
    })

    const ofSession = Effect.fnUntraced(function* (id: string, host: string | undefined) {
      const found = yield* sql<{
        host: string
        root: string
        key: string
      }>`SELECT host, root, key FROM session WHERE ${Sql.matching(sql, { id, host })}`
      const [first] = found
      if (!first)
        return yield* new Errors.NotFound({ message: `No session "${id}" is known. \`tenure sessions\` lists them.` })
      if (found.length > 1) {
        return yield* new Errors.Invalid({
          message: `Several hosts have a session "${id}". Name one: ${found.map((one) => one.host).join(", ")}.`,
        })
      }
      if (first.root !== first.key) {
        return yield* new Errors.Invalid({
          message: `"${id}" is part of session "${first.root.slice(first.host.length + 1)}". Forget that one.`,
        })
      }
      return { members: yield* members.families([first.root]) }
    })

    const ofProject = Effect.fnUntraced(function* (project: string) {
      const roots = yield* sql<{ root: string }>`SELECT DISTINCT root FROM session WHERE project = ${project}`
      return { project, members: yield* members.families(roots.map(({ root }) => root)) }
    })

    const erase = Effect.fnUntraced(function* (erased: Erased) {
      const { project } = erased
      const keys = erased.members.map(({ key }) => key)
      const all = yield* columns
      yield* members.lock(keys)
      yield* Effect.forEach(stepsBefore, (step) => step(erased))
      for (const chunk of Array.chunksOf(keys, SESSIONS_PER_STATEMENT)) {
        yield* Stale.history(sql, chunk)
        yield* ForgottenCalls.keepCharges(sql, chunk)
        for (const { owner, name } of all.filter((column) => column.name === "session" || column.name === "root")) {
          yield* sql`DELETE FROM ${sql(owner)} WHERE ${sql.in(name, chunk)}`
        }
      }
      let rows = keys.length
      for (const { owner } of all.filter(({ name }) => name === "project" && project !== undefined)) {
        rows += (yield* sql`DELETE FROM ${sql(owner)} WHERE project = ${project} RETURNING 1 AS gone`).length
      }
      if (rows === 0) {
        return yield* new Errors.NotFound({
          message: `Nothing is known of a project "${project}". \`tenure report --by project\` lists them.`,
        })
      }
      return yield* tombstones.add(yield* Clock.currentTimeMillis, project === undefined ? keys : [...keys, project])
    }, sql.withTransaction)

    /** SQLite leaves deleted text in its free pages and its log until they are used again. */
    const overwrite = sql.onDialectOrElse({
      pg: () => Effect.void,
      orElse: () => Effect.asVoid(Effect.andThen(sql`VACUUM`, sql`PRAGMA wal_checkpoint(TRUNCATE)`)),
    })

    const forget: Interface["forget"] = Effect.fn("Eraser.forget")(function* ({ session, host, project }) {
      if ((session === undefined) === (project === undefined) || (project !== undefined && host !== undefined)) {
        return yield* new Errors.Invalid({ message: "Name either a session, with its host if need be, or a project." })
      }
      const erased: Erased = yield* session === undefined
        ? Effect.flatMap(projectNamed(project!), ofProject)
        : ofSession(session, host)
      yield* erase(erased)
      yield* settings.reload
      yield* daily.refresh()
      yield* Effect.forEach(stepsAfter, (step) => step(erased))
      yield* overwrite
      return { sessions: erased.members.filter(({ parent }) => parent === null).length, project: erased.project }
    }, Effect.uninterruptible)

    return Service.of({
      forget,
      before: (step) => void stepsBefore.push(step),
      after: (step) => void stepsAfter.push(step),
    })
  }),
)
