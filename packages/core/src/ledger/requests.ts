export * as Requests from "./requests"
import type { Event } from "@tenure/schema/event"
import type { Tokens } from "@tenure/schema/tokens"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Price } from "../price/price"
import type { Member } from "../session/member"
import { General } from "../setting/general"
import type { Values } from "../setting/values"
import { Sql } from "../store/sql"
import { Usage } from "./usage"

/** One model request of an agent, priced: a row of the `request` table. */
export type Row = Record<keyof Tokens, number> & {
  readonly session: string
  readonly key: string
  readonly at: number
  readonly model: string | null
  readonly purpose: Event.Purpose
  readonly cost: number | null
  readonly cost_source: string | null
}

export function price(event: Event.Of<"step.end">, at: number, member: Member.Info, values: Values.Interface): Row {
  const { tokens } = event
  const model = event.model ?? member.model ?? undefined
  const priced = Price.of({ model, tokens, reported: event.cost, at, own: values.get(General.prices) })
  return {
    session: member.key,
    key: event.request ?? event.id,
    at,
    model: model ?? null,
    purpose: event.purpose ?? "agent",
    input: tokens.input,
    cache_read: tokens.cache_read,
    cache_write: tokens.cache_write,
    cache_write_1h: tokens.cache_write_1h ?? 0,
    output: tokens.output,
    cost: priced?.cost ?? null,
    cost_source: priced?.source ?? null,
  }
}

/** A title is the host's doing, not the agent's, and not every host reports it: it stays out of a session's totals. */
function totalsOf(row: Row | undefined): Usage.Totals {
  if (!row || row.purpose === "title") return Usage.none
  const used = row.input + row.cache_read + row.cache_write + row.output > 0
  return { ...row, cost: row.cost ?? 0, unpriced: Number(row.cost === null && used) }
}

const identity = (row: Row): string => `${row.session}\n${row.key}`

/** Stores requests, the latest figures winning under each key, and returns how each session's totals change. */
export const book = Effect.fnUntraced(function* (
  sql: SqlClient,
  rows: readonly Row[],
): Effect.fn.Return<Map<string, Usage.Totals>, Errors.Store> {
  const stored = yield* Sql.inChunks(rows, (chunk) => {
    const pairs = sql.csv(chunk.map((row) => sql`(${row.session}, ${row.key})`))
    return sql<Row>`WITH wanted (session, key) AS (VALUES ${pairs})
      SELECT request.* FROM wanted JOIN request ON request.session = wanted.session AND request.key = wanted.key`
  })
  const latest = new Map(stored.map((row) => [identity(row), row]))
  const changed = new Map<string, Row>()
  const changes = new Map<string, Usage.Totals>()
  for (const row of rows) {
    const earlier = latest.get(identity(row))
    if (earlier && earlier.at > row.at) continue
    latest.set(identity(row), row)
    changed.set(identity(row), row)
    const change = Usage.add(totalsOf(row), totalsOf(earlier), -1)
    changes.set(row.session, Usage.add(changes.get(row.session) ?? Usage.none, change))
  }
  yield* Sql.inChunks(changed.values(), (chunk) => sql`INSERT INTO request ${sql.insert(chunk)}
    ON CONFLICT (session, key) DO UPDATE SET ${Sql.excluded(sql, Object.keys(chunk[0]!).slice(2))}`)
  return changes
})
