export * as Move from "./move"
import { existsSync } from "node:fs"
import { Errors } from "@tenure/core/errors"
import { Transfer } from "@tenure/core/store/transfer"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { isSqlError } from "effect/sql/SqlError"
import { Succession } from "../daemon/succession"
import { Store } from "../store"
import { Role } from "./role"

/** Stops the home's service and copies its store into an empty PostgreSQL database. Tells the rows of each table. */
export async function run(home: string, url: string, owner: string | undefined): Promise<Record<string, number>> {
  if (!existsSync(Store.path(home))) throw new Error(`There is no store in ${home} to move.`)
  const outcome = await Succession.take(home, () => true)
  const heir = owner === undefined ? undefined : { owner, machine: Role.machineId(home) }
  const copy = SqlClient.use((source) => Effect.provide(Transfer.from(source, heir), Store.shared(url)))
  try {
    return await Effect.runPromise(Effect.withTracerEnabled(Effect.provide(copy, Store.layer(home)), false))
  } catch (error) {
    throw isSqlError(error) ? new Error(`${Errors.explain(error)} Nothing was moved.`) : error
  } finally {
    if ("lock" in outcome) outcome.lock.release()
  }
}
