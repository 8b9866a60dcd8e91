export * as Migrations from "./migrations"
import { Effect, Schema } from "effect"
import { Migrator } from "effect/sql"
import { SqlClient } from "effect/sql/SqlClient"
import { context } from "./migrations/context"
import { facts } from "./migrations/facts"
import { foundation } from "./migrations/foundation"
import { guard } from "./migrations/guard"
import { ledger } from "./migrations/ledger"
import { team } from "./migrations/team"

/** In order. Once released, a migration is never edited: a change is a new one at the end. */
const steps = {
  foundation,
  guard,
  context,
  facts,
  ledger,
  team,
}

/** The store's format is the number of migrations that it has had. */
export const FORMAT = Object.keys(steps).length
export const TABLE = "migration"

export class UnusableError extends Schema.TaggedError<UnusableError>()("Store.UnusableError", {
  message: Schema.String,
  /** What is damaged, in the database's own words. */
  fault: Schema.optionalKey(Schema.String),
}) {}

export const tooNew = (format: number): UnusableError =>
  new UnusableError({
    message: `The store has format ${format}, from a newer Tenure; this one knows up to ${FORMAT}. It was left untouched: upgrade Tenure.`,
  })

export const run = Effect.gen(function* () {
  const numbered = Object.entries(steps).map(([name, step], index) => [`${index + 1}_${name}`, step] as const)
  yield* Migrator.make({})({ loader: Migrator.fromRecord(Object.fromEntries(numbered)), table: TABLE })
  const sql = yield* SqlClient
  const [latest] = yield* sql<{ format: number }>`SELECT MAX(migration_id) AS format FROM ${sql(TABLE)}`
  if (latest && latest.format > FORMAT) return yield* tooNew(latest.format)
})
