export * as Scope from "./scope"
import type { Report } from "@tenure/schema/report"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Fragment } from "effect/sql/Statement"
import { Errors } from "../errors"
import { Sql } from "../store/sql"
import { Calendar } from "./calendar"

/** What a report covers. */
export interface Info {
  readonly zone: string
  readonly since?: Calendar.Day
  readonly until?: Calendar.Day
  readonly host?: string
  readonly project?: string
}

export const of = Effect.fnUntraced(function* (
  query: Report.Query,
  project: string | undefined,
): Effect.fn.Return<Info, Errors.Invalid> {
  const invalid = (message: string): Errors.Invalid => new Errors.Invalid({ message })
  const zone =
    Calendar.zoneNamed(query.zone ?? Calendar.localZone()) ??
    (yield* invalid(`There is no time zone "${query.zone}". Give a name such as Europe/Berlin or UTC.`))
  const day = (name: string | undefined): Effect.Effect<Calendar.Day | undefined, Errors.Invalid> => {
    const found = name === undefined ? undefined : Calendar.dayNamed(name, zone)
    return name === undefined || found ? Effect.succeed(found) : invalid(`There is no day ${name}.`)
  }
  const [since, until] = [yield* day(query.since), yield* day(query.until)]
  if (since && until && since.from > until.from)
    return yield* invalid(`The first day, ${since.name}, is after the last, ${until.name}.`)
  return { zone, since, until, host: query.host, project }
})

/** A condition on the `daily` table. */
export const days = (sql: SqlClient, { zone, since, until, host, project }: Info): Fragment =>
  sql`day >= ${since?.name ?? "0"} AND day <= ${until?.name ?? "9999"} AND ${Sql.matching(sql, { zone, host, project })}`

/** A condition on a column of times, in a table that is joined to `session`. */
export const events = (sql: SqlClient, { since, until, host, project }: Info, time: string): Fragment =>
  sql`${sql(time)} >= ${since?.from ?? 0} AND ${sql(time)} < ${until?.until ?? Number.MAX_SAFE_INTEGER}
    AND ${Sql.matching(sql, { "session.host": host, "session.project": project })}`
