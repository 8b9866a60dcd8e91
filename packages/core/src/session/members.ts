export * as Members from "./members"
import type { Session } from "@tenure/schema/session"
import { Array, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"
import { Sql } from "../store/sql"
import { Member } from "./member"

/** The `session` table. */
export interface Interface {
  readonly find: (key: string) => Effect.Effect<Member.Info | undefined, Errors.Store>
  readonly get: (ref: Session.Ref) => Effect.Effect<Member.Info, Errors.NotFound | Errors.Store>
  readonly findAll: (keys: Iterable<string>) => Effect.Effect<Member.Info[], Errors.Store>
  /** Every member under these roots, the roots included. */
  readonly families: (roots: Iterable<string>) => Effect.Effect<Member.Info[], Errors.Store>
  /** Loads those that exist and their roots, and keeps other writers off them until the transaction ends. */
  readonly lock: (keys: readonly string[]) => Effect.Effect<Map<string, Member.Info>, Errors.Store>
  readonly save: (members: Iterable<Member.Info>) => Effect.Effect<void, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Members") {}

type Row = Omit<Member.Info, "settings" | "activity"> & { readonly settings: string; readonly activity: string }

const fromRow = (row: Row): Member.Info => ({
  ...row,
  settings: JSON.parse(row.settings),
  activity: JSON.parse(row.activity),
})
const toRow = (member: Member.Info): Row => ({
  ...member,
  settings: JSON.stringify(member.settings),
  activity: JSON.stringify(member.activity),
})

const FIXED_COLUMNS = ["key", "host", "id", "directory", "project"]
const changingColumns = Object.keys(Member.create({ host: "", session: "", directory: "" }, "", 0)).filter(
  (column) => !FIXED_COLUMNS.includes(column),
)

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const changes = Sql.excluded(sql, changingColumns)

    const where = (column: string) => (values: Iterable<string>) =>
      Effect.map(
        Sql.inChunks(values, (chunk) => sql<Row>`SELECT * FROM session WHERE ${sql.in(column, chunk)}`),
        (rows) => rows.map(fromRow),
      )
    const findAll = where("key")
    const find: Interface["find"] = (key) => Effect.map(findAll([key]), ([member]) => member)

    const get: Interface["get"] = Effect.fnUntraced(function* (ref) {
      const message = `No ${ref.host} session "${ref.session}" is known. \`tenure sessions\` lists them.`
      return (yield* find(Member.keyOf(ref))) ?? (yield* new Errors.NotFound({ message }))
    })

    const withRoots = Effect.fnUntraced(function* (keys: readonly string[]) {
      const named = new Map((yield* findAll(keys)).map((member) => [member.key, member]))
      const roots = new Set([...named.values()].map((member) => member.root).filter((root) => !named.has(root)))
      for (const root of yield* findAll(roots)) named.set(root.key, root)
      return named
    })

    const lock: Interface["lock"] = Effect.fnUntraced(function* (keys) {
      const held = new Set<string>()
      // While this waits for a session, another node may give it a new root, which then needs its lock too.
      while (true) {
        const found = yield* withRoots(keys)
        const wanted = Sql.isShared(sql) ? [...new Set([...keys, ...found.keys()]).difference(held)] : []
        if (wanted.length === 0) return found
        yield* Sql.lockAmong(sql, "sessions", wanted)
        for (const key of wanted) held.add(key)
      }
    })

    const save: Interface["save"] = (members) =>
      Effect.asVoid(
        Sql.inChunks(
          members,
          (chunk) =>
            sql`INSERT INTO session ${sql.insert(Array.map(chunk, toRow))} ON CONFLICT (key) DO UPDATE SET ${changes}`,
        ),
      )

    return Service.of({ find, get, findAll, families: where("root"), lock, save })
  }),
)
