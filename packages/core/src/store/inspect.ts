export * as Inspect from "./inspect"
import { Database } from "bun:sqlite"
import { Effect } from "effect"
import { Errors } from "../errors"
import { Migrations } from "./migrations"

function read(filename: string, deep: boolean): { readonly format: number; readonly verdict: string } {
  using db = new Database(filename, { readonly: true })
  const tables = db.query<{ name: string }, []>("SELECT name FROM sqlite_master WHERE type = 'table'").all()
  if (tables.length === 0) return { format: 0, verdict: "ok" }
  if (!tables.some(({ name }) => name === Migrations.TABLE))
    return { format: 0, verdict: "it is another program's database" }
  const latest = db
    .query<{ format: number | null }, []>(`SELECT MAX(migration_id) AS format FROM ${Migrations.TABLE}`)
    .get()
  const verdict = deep ? db.query<{ quick_check: string }, []>("PRAGMA quick_check(1)").get()?.quick_check : "ok"
  return { format: latest?.format ?? 0, verdict: verdict ?? "ok" }
}

/** Looks at a SQLite file without writing to it, and gives its format. `deep` reads every page. */
export const sqlite = Effect.fn("Inspect.sqlite")(function* (
  filename: string,
  deep: boolean,
): Effect.fn.Return<number, Migrations.UnusableError> {
  const damaged = (cause: string): Migrations.UnusableError =>
    new Migrations.UnusableError({
      fault: cause,
      message: `The store ${filename} is damaged (${cause.replaceAll("\n", " ")}). It was left untouched. ${Errors.RESTORE_ADVICE}`,
    })
  const { format, verdict } = yield* Effect.try({
    try: () => read(filename, deep),
    catch: (error) => {
      const { code, message } = error as NodeJS.ErrnoException
      if (/CORRUPT|NOTADB/.test(code ?? "")) return damaged(message)
      return new Migrations.UnusableError({
        message: `The store ${filename} cannot be opened (${message}). Is its disk full, or the file not yours?`,
      })
    },
  })
  if (format > Migrations.FORMAT) return yield* Migrations.tooNew(format)
  return verdict === "ok" ? format : yield* damaged(verdict)
})
