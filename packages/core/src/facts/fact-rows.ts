export * as FactRows from "./fact-rows"
import type { Fact } from "@tenure/schema/fact"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Member } from "../session/member"
import { Sql } from "../store/sql"
import { Briefing } from "./briefing"

/** Of a project's learnt facts the lowest ranked go, so that no work here grows with its history. */
export const MAX_LEARNT_FACTS = 100

type Stored<A> = Effect.Effect<A, Errors.Store>

const parse = (rows: ReadonlyArray<{ readonly body: string }>): Fact.Info[] => rows.map(({ body }) => JSON.parse(body))

export const find = (
  sql: SqlClient,
  where: { project?: string; id?: string; state?: Fact.State },
): Stored<Fact.Info[]> =>
  Effect.map(sql<{ body: string }>`SELECT body FROM fact WHERE ${Sql.matching(sql, where)}`, parse)

export const best = (sql: SqlClient, project: string, limit: number): Stored<Fact.Info[]> =>
  Effect.map(
    sql<{
      body: string
    }>`SELECT body FROM fact WHERE project = ${project} AND state = 'active' ORDER BY rank DESC, id LIMIT ${limit}`,
    parse,
  )

export function save(sql: SqlClient, facts: readonly Fact.Info[]): Stored<void> {
  const rows = facts.map((fact) => {
    const { project, id, kind, state } = fact
    return { project, id, kind, state, rank: Briefing.rank(fact), body: JSON.stringify(fact) }
  })
  const changes = Sql.excluded(sql, ["state", "rank", "body"])
  return Effect.asVoid(
    Sql.inChunks(
      rows,
      (chunk) => sql`INSERT INTO fact ${sql.insert(chunk)} ON CONFLICT (project, id) DO UPDATE SET ${changes}`,
    ),
  )
}

export const remove = (sql: SqlClient, { project, id }: Fact.Info): Stored<unknown> =>
  sql`DELETE FROM fact WHERE project = ${project} AND id = ${id}`

/** Reads a project's facts, and saves those that `change` returns, with no other writer in between. */
export function update<E>(
  sql: SqlClient,
  project: string,
  change: (known: ReadonlyMap<string, Fact.Info>) => Effect.Effect<readonly Fact.Info[], E>,
): Effect.Effect<readonly Fact.Info[], E | Errors.Store> {
  return sql.withTransaction(
    Effect.gen(function* () {
      yield* Sql.lock(sql, [`fact ${project}`])
      const known = yield* find(sql, { project })
      const changed = yield* change(new Map(known.map((fact) => [fact.id, fact])))
      yield* save(sql, changed)
      if (known.length + changed.length > MAX_LEARNT_FACTS) yield* trim(sql, project)
      return changed
    }),
  )
}

function trim(sql: SqlClient, project: string): Stored<unknown> {
  const learnt = sql`project = ${project} AND kind <> 'user' AND state <> 'forgotten'`
  return sql`DELETE FROM fact WHERE ${learnt}
    AND id NOT IN (SELECT id FROM fact WHERE ${learnt} ORDER BY state, rank DESC LIMIT ${MAX_LEARNT_FACTS})`
}

/** Erases these sessions' evidence, and the facts that rest on nothing else. A forgotten one stays, to stay forgotten. */
export const eraseEvidence = Effect.fnUntraced(function* (sql: SqlClient, sessions: readonly Member.Info[]) {
  const keys = new Set(sessions.map(({ key }) => key))
  // A fact may have moved to another project since its session taught it.
  const taught = (yield* find(sql, {})).filter(({ evidence }) => evidence.some((one) => keys.has(Member.keyOf(one))))
  for (const project of new Set([...sessions, ...taught].map((one) => one.project))) {
    yield* Sql.lock(sql, [`fact ${project}`])
    for (const fact of yield* find(sql, { project })) {
      const evidence = fact.evidence.filter((one) => !keys.has(Member.keyOf(one)))
      if (evidence.length === fact.evidence.length) continue
      if (evidence.length > 0 || fact.state === "forgotten") yield* save(sql, [{ ...fact, evidence }])
      else yield* remove(sql, fact)
    }
  }
})
