export * as Requests from "./requests"
import type { Event } from "@tenure/schema/event"
import type { Tokens } from "@tenure/schema/tokens"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Price } from "../price/price"
import type { Member } from "../session/member"
import { Sql } from "../store/sql"
import { Stale } from "./stale"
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
  /** The host's own figure, kept for when the user takes a price of their own away again. */
  readonly reported: number | null
  /** A hash of the ID of the event that gave these figures. */
  readonly event: number
}

const HOUR_MS = 3_600_000
const NEIGHBOURHOODS = 2 ** 20

/**
 * Equal for an event and a fork's copy of it. Its high bits keep one session's rows together in the index, or an import
 * would write all over the store: they are the ID's scope, or the hour for a host-wide ID, whose copy keeps its time.
 */
function fingerprint({ id, host }: Event.Info, at: number): number {
  const scope = id.slice(0, id.indexOf(":"))
  const neighbourhood = scope === host ? Math.floor(at / HOUR_MS) : Bun.hash.xxHash32(scope)
  return (neighbourhood % NEIGHBOURHOODS) * 2 ** 32 + Bun.hash.xxHash32(id)
}

export function priced(row: Omit<Row, "cost" | "cost_source">, own: Price.Own): Row {
  const found = Price.of({ model: row.model ?? undefined, tokens: row, reported: row.reported ?? 0, at: row.at, own })
  return { ...row, cost: found?.cost ?? null, cost_source: found?.source ?? null }
}

export function price(event: Event.Of<"step.end">, at: number, member: Member.Info, own: Price.Own): Row {
  const { tokens } = event
  const row = {
    session: member.key,
    key: event.request ?? event.id,
    at,
    model: event.model ?? member.model,
    purpose: event.purpose ?? "agent",
    input: tokens.input,
    cache_read: tokens.cache_read,
    cache_write: tokens.cache_write,
    cache_write_1h: tokens.cache_write_1h ?? 0,
    output: tokens.output,
    reported: event.cost ?? null,
    event: fingerprint(event, at),
  }
  return priced(row, own)
}

const isUsed = (tokens: Tokens): boolean => Price.contextOf(tokens) + tokens.output > 0

/** A title is the host's doing, not the agent's, and not every host reports it: it stays out of a session's totals. */
function totalsOf(row: Row | undefined): Usage.Totals {
  if (!row || row.purpose === "title") return Usage.none
  const { input, cache_read, cache_write, cache_write_1h, output, cost } = row
  return {
    input,
    cache_read,
    cache_write,
    cache_write_1h,
    output,
    cost: cost ?? 0,
    unpriced: Number(cost === null && isUsed(row)),
  }
}

const identity = (row: Row): string => `${row.session}\n${row.key}`
const origin = (row: Row): string => `${row.event}\n${row.key}`

const underKeys = (sql: SqlClient, rows: readonly Row[]): Effect.Effect<Row[], Errors.Store> =>
  Sql.inChunks(rows, (chunk) => {
    const pairs = sql.csv(chunk.map((row) => sql`(${row.session}, ${row.key})`))
    return sql<Row>`WITH wanted (session, key) AS (VALUES ${pairs})
      SELECT request.* FROM wanted JOIN request ON request.session = wanted.session AND request.key = wanted.key`
  })

/** What the rows' events have booked, in any session. */
const fromEvents = (sql: SqlClient, rows: readonly Row[]): Effect.Effect<Row[], Errors.Store> =>
  Sql.inChunks(
    rows.map(({ event }) => event),
    (events) => sql<Row>`SELECT * FROM request WHERE ${sql.in("event", events)}`,
  )

/**
 * Stores requests, the latest figures winning under each key, and returns how each session's totals change. A request
 * that a forked or resumed session only repeats stays with the session that had it first.
 */
const book = Effect.fnUntraced(function* (
  sql: SqlClient,
  known: ReadonlyMap<string, Member.Info>,
  rows: readonly Row[],
): Effect.fn.Return<Map<string, Usage.Totals>, Errors.Store> {
  // A session that has used nothing has no figures to replace, and an import is mostly of those.
  const replacing = rows.filter(({ session, purpose }) => purpose === "title" || isUsed(known.get(session)!))
  const stored = [...(yield* underKeys(sql, replacing)), ...(yield* fromEvents(sql, rows))]
  const before = new Map(stored.map((row) => [identity(row), row]))
  const owners = new Map(stored.map((row) => [origin(row), row.session]))
  /** `undefined` where the request has turned out to be a copy. */
  const after = new Map<string, Row | undefined>()
  for (const row of rows) {
    const id = identity(row)
    if ((after.get(id) ?? before.get(id) ?? row).at > row.at) continue
    const owner = owners.get(origin(row)) ?? row.session
    owners.set(origin(row), owner)
    after.set(id, owner === row.session ? row : undefined)
  }

  const changes = new Map<string, Usage.Totals>()
  const since = new Map<string, number>()
  const vacated: number[] = []
  for (const [id, row] of after) {
    const earlier = before.get(id)
    const { session, at } = earlier ?? row ?? {}
    if (session === undefined || at === undefined) continue
    changes.set(session, Usage.add(changes.get(session) ?? Usage.none, Usage.add(totalsOf(row), totalsOf(earlier), -1)))
    since.set(session, Math.min(since.get(session) ?? at, at))
    if (earlier && (!row || Stale.slotOf(row.at) !== Stale.slotOf(at))) vacated.push(at)
    if (earlier && !row) yield* sql`DELETE FROM request WHERE session = ${session} AND key = ${earlier.key}`
  }
  yield* Sql.inChunks(
    after.values().filter((row) => row !== undefined),
    (chunk) => sql`INSERT INTO request ${sql.insert(chunk)}
      ON CONFLICT (session, key) DO UPDATE SET ${Sql.excluded(sql, Object.keys(chunk[0]!).slice(2))}`,
  )
  yield* Stale.sessions(sql, since)
  yield* Stale.times(sql, vacated)
  return changes
})

/** Books requests of sessions that are locked in `known`, and brings those up to date there. Returns the ones that changed. */
export const charge = (
  sql: SqlClient,
  known: Map<string, Member.Info>,
  rows: readonly Row[],
): Effect.Effect<Member.Info[], Errors.Store> =>
  Effect.map(book(sql, known, rows), (changes) =>
    Array.from(changes, ([key, change]) => {
      const member = { ...known.get(key)!, ...Usage.add(known.get(key)!, change) }
      known.set(key, member)
      return member
    }),
  )

/** The requests of these sessions, oldest first. */
export const of = (sql: SqlClient, sessions: readonly string[]): Effect.Effect<Row[], Errors.Store> =>
  Effect.map(
    Sql.inChunks(sessions, (chunk) => sql<Row>`SELECT * FROM request WHERE ${sql.in("session", chunk)}`),
    // Within one millisecond, the context has still only grown.
    (rows) => rows.sort((left, right) => left.at - right.at || Price.contextOf(left) - Price.contextOf(right)),
  )
