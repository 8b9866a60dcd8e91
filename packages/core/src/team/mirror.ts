export * as Mirror from "./mirror"
import type { Fact } from "@tenure/schema/fact"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { FactRows } from "../facts/fact-rows"
import { LifeCycle } from "../facts/life-cycle"
import { Sql } from "../store/sql"

/** Replaces a machine's copy of the team's facts for a project. Its own from before stay, unless the team has them. */
export function replace(
  sql: SqlClient,
  project: string,
  facts: readonly Fact.Info[],
): Effect.Effect<void, Errors.Store> {
  const rows = facts.map(({ id }) => ({ project, id }))
  return sql.withTransaction(
    Effect.gen(function* () {
      yield* sql`DELETE FROM fact WHERE project = ${project} AND id IN (SELECT id FROM mirrored_fact WHERE project = ${project})`
      yield* sql`DELETE FROM mirrored_fact WHERE project = ${project}`
      // The team may know the project by another name, which gives the same fact another ID.
      yield* Sql.inChunks(
        facts.map((fact) => LifeCycle.moved(fact, project).id),
        (ids) => sql`DELETE FROM fact WHERE project = ${project} AND ${sql.in("id", ids)}`,
      )
      yield* FactRows.save(
        sql,
        facts.map((fact) => ({ ...fact, project })),
      )
      yield* Sql.inChunks(rows, (chunk) => sql`INSERT INTO mirrored_fact ${sql.insert(chunk)}`)
    }),
  )
}

/** Whether a fact here is a copy of the team's. */
export const holds = (sql: SqlClient, where: { project?: string; id?: string }): Effect.Effect<boolean, Errors.Store> =>
  Effect.map(sql`SELECT id FROM mirrored_fact WHERE ${Sql.matching(sql, where)} LIMIT 1`, (rows) => rows.length > 0)
