export * as Store from "./store"
import { closeSync, existsSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import { Errors } from "@tenure/core/errors"
import { Inspect } from "@tenure/core/store/inspect"
import { Migrations } from "@tenure/core/store/migrations"
import { Postgres } from "@tenure/core/store/postgres"
import { Sqlite } from "@tenure/core/store/sqlite"
import { Effect, Layer } from "effect"

export const path = (home: string): string => join(home, "tenure.db")

function fingerprint(file: string): string {
  const { size, mtimeMs } = statSync(file)
  return `${size} ${mtimeMs}`
}

/** The user's SQLite store. Every page is checked first, unless the file is just as the last service left it. */
export const layer = (home: string) =>
  Layer.unwrap(
    Effect.gen(function* () {
      const file = path(home)
      const seal = `${file}.closed`
      Home.ensureFolder(home)
      // SQLite gives its other files the mode of this one.
      if (!existsSync(file)) closeSync(openSync(file, "a", 0o600))
      const sealed = existsSync(seal) && readFileSync(seal, "utf8") === fingerprint(file)
      yield* Inspect.sqlite(file, !sealed)
      rmSync(seal, { force: true })
      yield* Effect.addFinalizer(() =>
        Effect.ignore(Effect.try(() => writeFileSync(seal, fingerprint(file), { mode: 0o600 }))),
      )
      return Sqlite.layer(file)
    }),
  )

/** No message quotes the URL. A password that is not encoded would be taken for a host or a path, and show in errors. */
function faultOf(url: string): string | undefined {
  if (!/^postgres(ql)?:\/\//.test(url)) return "must start with postgres://."
  const parsed = URL.parse(url)
  const spilled = !parsed || `${parsed.pathname}${parsed.hash}`.includes("@") || /^[^=]*@/.test(parsed.search)
  return spilled ? "is no valid URL. Percent-encode its password: `#` as %23, `/` as %2F, `?` as %3F." : undefined
}

/** A team's PostgreSQL store. */
export function shared(url: string) {
  const unusable = (fault: string) => Effect.fail(new Migrations.UnusableError({ message: `TE_DATABASE_URL ${fault}` }))
  const fault = faultOf(url)
  const opened = Layer.catchTag(Postgres.layer(url), "SqlError", (error) =>
    Layer.effectContext(unusable(`names a database that cannot be opened: ${Errors.causeOf(error)}`)),
  )
  return Layer.unwrap(fault ? unusable(fault) : Effect.succeed(opened))
}
