export * as Tools from "./tools"
import type { HandoverEvent } from "@tenure/schema/handover-event"
import type { Tool } from "@tenure/schema/tool"
import { Context, Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../../errors"
import { Handovers } from "../../handover/handovers"
import type { Jobs } from "../../job/jobs"
import { Entries } from "../../journal/entries"
import { Projects } from "../../project/projects"
import { Member } from "../../session/member"
import { Sql } from "../../store/sql"
import { Tally } from "../saving/tally"
import { Usage } from "./usage"

/** Which tools each project uses, learnt from hand-overs. */
export interface Interface {
  /** What a new session goes without, in a fixed order. */
  readonly hidden: (project: string, host: string) => Effect.Effect<string[], Errors.Store>
  readonly list: (where: Tool.Where) => Effect.Effect<Tool.Info[], Errors.Invalid | Errors.Store>
  readonly change: (change: Tool.Change) => Effect.Effect<Tool.Info[], Errors.Invalid | Errors.NotFound | Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Tools") {}

type Row = Usage.Record & { readonly project: string; readonly host: string }

const COLUMNS = ["via", "chars", "unused", "absent", "used_at", "kept"]

function describe(rows: ReadonlyArray<Row>): Tool.Info[] {
  const byHost = Map.groupBy(rows, (row) => row.host)
  return rows.filter(Usage.isOffered).map((row) => ({
    host: row.host,
    name: row.name,
    via: row.via ?? undefined,
    chars: row.chars,
    tokens: Math.round(row.chars / Tally.CHARS_PER_TOKEN),
    state: Usage.stateOf(row, byHost.get(row.host)!),
    unused_sessions: row.unused,
    used_at: row.used_at ?? undefined,
  }))
}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const projects = yield* Projects.Service
    const handovers = yield* Handovers.Service

    const load = (project: string, host?: string) =>
      sql<Row>`SELECT * FROM context_tool WHERE ${Sql.matching(sql, { project, host })} ORDER BY host, name`
    const lock = (project: string) => Sql.lock(sql, [`tools ${project}`])
    const save = (rows: ReadonlyArray<Row>) =>
      Sql.inChunks(
        rows,
        (chunk) => sql`INSERT INTO context_tool ${sql.insert(chunk)}
        ON CONFLICT (project, host, name) DO UPDATE SET ${Sql.excluded(sql, COLUMNS)}`,
      )

    const usedIn = Effect.fnUntraced(function* (handover: number, offers: ReadonlyArray<Tool.Offer>) {
      const used = new Set<string>()
      yield* Stream.runForEach(Entries.ofHandover(sql, handover), ({ event }) => {
        if (event.type !== "tool.start") return Effect.void
        used.add(event.tool)
        const inner = offers.filter(({ via }) => via === event.tool)
        const input = inner.length > 0 ? JSON.stringify(event.input) : ""
        for (const { name } of inner) if (input.includes(name)) used.add(name)
        return Effect.void
      })
      return used
    })

    const learn = Effect.fn("Tools.learn")(function* (handover: HandoverEvent, commit: Jobs.Commit) {
      const { project, host, at } = handover
      const root = Member.keyOf(handover)
      const family = yield* sql<{ offers: string }>`SELECT offers FROM context_session WHERE root = ${root}`
      const offers = family.flatMap((row) => JSON.parse(row.offers) as Tool.Offer[])
      if (
        offers.length === 0 &&
        (yield* sql`SELECT 1 AS found FROM import_detail WHERE session = ${root}`).length === 0
      )
        return
      const used = yield* usedIn(handover.id, offers)
      // A session that called nothing says nothing of which tools the work needs.
      if (used.size === 0) return
      yield* commit(
        Effect.gen(function* () {
          yield* lock(project)
          const row = { session: root, root, project, host, at, offers: "[]", steps: 0, learnt: 1 }
          const first = yield* sql`INSERT INTO context_session ${sql.insert(row)}
            ON CONFLICT (session) DO UPDATE SET learnt = 1 WHERE context_session.learnt = 0 RETURNING session`
          const known = yield* load(project, host)
          const imported = yield* sql`SELECT 1 AS found FROM context_session
            WHERE project = ${project} AND host = ${host} AND learnt = 1 AND offers = '[]' LIMIT ${Usage.UNUSED_SESSIONS}`
          const lesson = { offers, used, counts: first.length > 0, at }
          const records =
            offers.length === 0
              ? Usage.seed(known, lesson)
              : Usage.learn(Usage.inherit(known, offers, imported.length), lesson)
          yield* save(records.map((record) => ({ ...record, project, host })))
        }),
      )
    })
    handovers.learn("tools", learn)

    const hidden: Interface["hidden"] = (project, host) =>
      Effect.map(load(project, host), (rows) =>
        describe(rows).flatMap(({ name, state }) => (state === "hidden" ? [name] : [])),
      )

    const projectAt = Effect.fnUntraced(function* ({ directory, project }: Tool.Where) {
      const id = directory === undefined ? project : (yield* projects.of(directory)).id
      return id ?? (yield* new Errors.Invalid({ message: "Name a project, or a directory in it." }))
    })

    const list: Interface["list"] = Effect.fn("Tools.list")(function* (where) {
      return describe(yield* load(yield* projectAt(where)))
    })

    const change: Interface["change"] = Effect.fn("Tools.change")(function* ({ host, action, names, ...where }) {
      const id = yield* projectAt(where)
      const wanted = names?.map((name) => name.toLowerCase())
      const apply = Effect.gen(function* () {
        yield* lock(id)
        const rows = (yield* load(id, host)).filter(({ name, kept }) => wanted?.includes(name.toLowerCase()) ?? !kept)
        const unknown = names?.find((given) => !rows.some(({ name }) => name.toLowerCase() === given.toLowerCase()))
        if (unknown !== undefined)
          return yield* new Errors.NotFound({
            message: `This project has no tool "${unknown}". \`tenure tools\` lists them.`,
          })
        return yield* save(
          rows.map((row) => (action === "keep" ? { ...row, kept: 1 } : { ...row, kept: 0, unused: 0 })),
        )
      })
      yield* sql.withTransaction(apply)
      return describe(yield* load(id, host))
    })

    return Service.of({ hidden, list, change })
  }),
)
