export * as Postgres from "./postgres"
import { PgClient, PgTypes } from "@effect/sql-pg"
import { Effect, Layer, Redacted, Result } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Migrations } from "./migrations"

const MAX_CONNECTIONS = 10
const CONNECT_LIMIT_MS = 10_000

/** Counts, sums and times come back as numbers, as they do from SQLite. None comes near 2^53. */
function numericTypes(): PgTypes.Registry {
  const types = PgTypes.makeRegistry()
  for (const oid of [PgTypes.OID.int8, PgTypes.OID.numeric]) {
    types.register<unknown>(oid, {
      encode: (value) => PgTypes.encode(value, oid),
      decode: (bytes) => Result.map(PgTypes.decode(bytes, oid, 1), Number),
    })
  }
  return types
}

/** The connections alone, to a database in any state. */
export const client = (url: string) =>
  PgClient.layer({
    url: Redacted.make(url),
    applicationName: "tenure",
    types: numericTypes(),
    maxConnections: MAX_CONNECTIONS,
    connectTimeout: CONNECT_LIMIT_MS,
    preparedStatementCacheSize: 256,
    // A node that freezes or is cut off must not keep its locks.
    startupParameters: { idle_in_transaction_session_timeout: "60s" },
  })

const prepare = Effect.gen(function* () {
  const sql = yield* SqlClient
  const [database] = yield* sql<{ encoding: string }>`SELECT current_setting('server_encoding') AS encoding`
  if (database?.encoding !== "UTF8") {
    return yield* new Migrations.UnusableError({
      message: `The database's encoding is ${database?.encoding}. Create one with ENCODING 'UTF8'.`,
    })
  }
  yield* Migrations.run
})

export const layer = (url: string) => Layer.effectDiscard(prepare).pipe(Layer.provideMerge(client(url)))
