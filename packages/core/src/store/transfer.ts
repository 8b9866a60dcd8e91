export * as Transfer from "./transfer"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { LifeCycle } from "../facts/life-cycle"
import { PathProject } from "../team/path-project"
import { Migrations } from "./migrations"
import { Sql } from "./sql"

const PAGE = 1000
/** What a machine keeps about its own team means nothing in another store. */
const LEFT_BEHIND = [Migrations.TABLE, "forwarded", "unforwarded_erasure", "mirrored_fact"]
/** A service that has only been started, or set up, may have written these. Its rows win. */
const MAY_HOLD_ROWS = ["token", "setting", "machine"]

type Row = Record<string, unknown>

/** SQLite lets text hold a NUL, and PostgreSQL does not. */
const storable = (row: Row): Row =>
  Object.fromEntries(
    Object.entries(row).map(([name, value]) => [name, typeof value === "string" ? value.replaceAll("\0", "") : value]),
  )

/** The member that the store's own sessions go to. */
export interface Heir {
  readonly owner: string
  readonly machine: string
}

/** Gives a project that is known by its path the name under which the heir's machine will report it. */
function renamed(table: string, row: Row, heir: Heir | undefined): Row {
  if (!heir || typeof row.project !== "string") return row
  const project = PathProject.ofMachine(heir.machine, row.project)
  if (table !== "fact" || project === row.project) return { ...row, project }
  const fact = LifeCycle.moved(JSON.parse(row.body as string), project)
  return { ...row, project, id: fact.id, body: JSON.stringify(fact) }
}

const copyTable = Effect.fnUntraced(function* (source: SqlClient, sql: SqlClient, table: string, heir?: Heir) {
  let [after, copied] = [Number.MIN_SAFE_INTEGER, 0]
  while (true) {
    const page = yield* source<Row & { _position: number }>`
      SELECT rowid AS _position, * FROM ${source(table)} WHERE rowid > ${after} ORDER BY rowid LIMIT ${PAGE}`
    if (page.length === 0) return copied
    const rows = page.map(({ _position, ...row }) => storable(renamed(table, row, heir)))
    const onConflict = sql.literal(MAY_HOLD_ROWS.includes(table) ? "ON CONFLICT DO NOTHING" : "")
    yield* Sql.inChunks(rows, (chunk) => sql`INSERT INTO ${sql(table)} ${sql.insert(chunk)} ${onConflict}`)
    after = page.at(-1)!._position
    copied += page.length
  }
})

/** New IDs go on from the highest ever given, also where that row is gone. */
const continueSerials = Effect.fnUntraced(function* (source: SqlClient, sql: SqlClient) {
  for (const { name, seq } of yield* source<{
    name: string
    seq: number
  }>`SELECT name, seq FROM sqlite_sequence WHERE seq > 0`) {
    yield* sql`SELECT setval(pg_get_serial_sequence(table_name::text, column_name::text), ${seq})
      FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = ${name} AND is_identity = 'YES'`
  }
})

/** Copies every table of a SQLite store into a PostgreSQL one of the same format, all or nothing. */
export const from = Effect.fn("Transfer.from")(function* (source: SqlClient, heir: Heir | undefined) {
  const sql = yield* SqlClient
  const found = yield* source<{ name: string }>`
    SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name`
  const tables = found.map(({ name }) => name).filter((name) => !LEFT_BEHIND.includes(name))
  const copy = Effect.gen(function* () {
    // It says which time zones are summed, which holds only for the sums that come with it.
    yield* sql`DELETE FROM daily_zone`
    for (const table of tables) {
      yield* sql`LOCK TABLE ${sql(table)} IN EXCLUSIVE MODE`
      if (MAY_HOLD_ROWS.includes(table) || (yield* sql`SELECT 1 AS found FROM ${sql(table)} LIMIT 1`).length === 0)
        continue
      return yield* new Migrations.UnusableError({
        message: `The database is in use already: its table "${table}" has rows. Nothing was moved. Move into a new database.`,
      })
    }
    const counts: Record<string, number> = {}
    for (const table of tables) counts[table] = yield* copyTable(source, sql, table, heir)
    yield* continueSerials(source, sql)
    // The old store still has its waiting side calls, and may pay for them.
    yield* sql`UPDATE side_call SET deadline = 0 WHERE ended_at IS NULL`
    if (heir)
      for (const table of ["session", "side_call"])
        yield* sql`UPDATE ${sql(table)} SET owner = ${heir.owner} WHERE owner IS NULL`
    return counts
  })
  return yield* sql.withTransaction(copy)
})
