export * as Daily from "./daily"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Heap } from "../effect/heap"
import type { Errors } from "../errors"
import { Requests } from "../ledger/requests"
import { Stale } from "../ledger/stale"
import { Tallies } from "../ledger/tallies"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Sql } from "../store/sql"
import { Calendar } from "./calendar"
import { Misses } from "./misses"
import { Sums } from "./sums"
import { Waste } from "./waste"

/** The kinds of row that come from requests. Every other is a tally's, or a mechanism that saves. */
export const SPEND = "spend"
export const TITLE = "title"

const SESSIONS_PER_TRANSACTION = 100
const PAGE_BYTES = 10e6
/** Each zone's days are kept up to date. One more takes the place of the oldest. */
const MAX_ZONES = 8

/** The `daily` table, which makes a report's time depend on days and projects, and not on sessions. */
export interface Interface {
  /** Brings it up to date, for this zone too, in transactions short enough to let hooks in between. */
  readonly refresh: (zone?: string) => Effect.Effect<void, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Daily") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const alone = <A>(work: Effect.Effect<A, Errors.Store>) =>
      Effect.tap(sql.withTransaction(Effect.andThen(Sql.lock(sql, ["daily"]), work)), Effect.yieldNow)
    const zones = Effect.map(sql<{ zone: string }>`SELECT zone FROM daily_zone ORDER BY added_at DESC`, (rows) =>
      rows.map((row) => row.zone),
    )

    const addZone = Effect.fnUntraced(function* (zone: string) {
      const known = yield* zones
      if (known.includes(zone)) return
      for (const old of known.slice(MAX_ZONES - 1)) {
        yield* sql`DELETE FROM daily WHERE zone = ${old}`
        yield* sql`DELETE FROM daily_zone WHERE zone = ${old}`
      }
      yield* sql`INSERT INTO daily_zone ${sql.insert({ zone, added_at: yield* Clock.currentTimeMillis })}`
      // Until there is a zone, nothing that is noted as stale is taken off.
      if (known.length > 0) yield* Stale.history(sql)
    })

    /** Looks for cache misses in a page of changed sessions, and notes their days. */
    const review = Effect.gen(function* () {
      const stale = yield* sql<{ session: string; since: number }>`DELETE FROM stale_session
        WHERE session IN (SELECT session FROM stale_session LIMIT ${SESSIONS_PER_TRANSACTION}) RETURNING session, since`
      const since = new Map(stale.map((row) => [row.session, row.since]))
      const keys = [...since.keys()]
      const requests = yield* Requests.of(sql, keys)
      const bySession = Map.groupBy(requests, (request) => request.session)
      const tallies: Tallies.Row[] = []
      for (const member of yield* members.findAll(keys)) {
        const own = (yield* settings.values(member)).get(General.prices)
        for (const [{ at }, { cause, tokens, cost = 0 }] of Misses.find(bySession.get(member.key) ?? [], own)) {
          tallies.push({
            session: member.key,
            kind: cause === "expired" ? "expired_cache" : "broken_cache",
            at,
            count: 1,
            tokens,
            cost,
          })
        }
      }
      yield* Tallies.remove(sql, keys, ["expired_cache", "broken_cache"])
      yield* Tallies.add(sql, tallies)
      yield* Stale.times(
        sql,
        requests.filter(({ session, at }) => at >= since.get(session)!).map(({ at }) => at),
      )
      if (stale.length === SESSIONS_PER_TRANSACTION) yield* Heap.makeRoom(PAGE_BYTES)
      return stale.length
    })

    const sum = Effect.fnUntraced(function* (zone: string, { name, from, until }: Calendar.Day) {
      const insert = sql.literal(
        `INSERT INTO daily (kind, project, host, model, zone, day, ${Sums.COLUMNS.join(", ")})`,
      )
      yield* sql`DELETE FROM daily WHERE zone = ${zone} AND day = ${name}`
      yield* sql`${insert} SELECT ${sql.literal(`CASE purpose WHEN 'title' THEN '${TITLE}' ELSE '${SPEND}' END`)}, project, host,
          COALESCE(request.model, ''), ${zone}, ${name}, ${sql.literal(Sums.OF_REQUESTS)}
        FROM request JOIN session ON session.key = request.session WHERE at >= ${from} AND at < ${until} GROUP BY 1, 2, 3, 4`
      yield* sql`${insert} SELECT kind, project, host, '', ${zone}, ${name}, SUM(count), SUM(tokens), 0, 0, 0, SUM(tally.cost), 0
        FROM tally JOIN session ON session.key = tally.session WHERE at >= ${from} AND at < ${until} GROUP BY 1, 2, 3`
      yield* sql`${insert} SELECT ${sql.literal(`CASE shadow WHEN 0 THEN mechanism ELSE '${Waste.WOULD_SAVE}' END`)}, project, host, '',
          ${zone}, ${name}, 0, CAST(SUM(tokens) AS BIGINT), 0, 0, 0, SUM(gross - rewrite_cost - recall_cost), 0
        FROM context_saving JOIN session ON session.key = context_saving.session WHERE at >= ${from} AND at < ${until} GROUP BY 1, 2, 3`
    })

    /** Sums the first stale day from this time on, and returns its end. */
    const sumNext = Effect.fnUntraced(function* (after: number) {
      const [first, ...others] = yield* zones
      const [slot] = yield* sql<{ at: number }>`SELECT at FROM stale_slot WHERE at >= ${after} ORDER BY at LIMIT 1`
      if (first === undefined || !slot) return undefined
      const day = Calendar.dayAt(slot.at, first)
      yield* sql`DELETE FROM stale_slot WHERE at >= ${day.from} AND at < ${day.until}`
      yield* sum(first, day)
      for (const zone of others) for (const other of Calendar.overlapping(day, zone)) yield* sum(zone, other)
      return day.until
    })

    const refresh: Interface["refresh"] = Effect.fn("Daily.refresh")(function* (zone) {
      if (zone !== undefined) yield* alone(addZone(zone))
      yield* Effect.repeat(alone(review), { while: (reviewed) => reviewed === SESSIONS_PER_TRANSACTION })
      for (let after: number | undefined = 0; after !== undefined;) after = yield* alone(sumNext(after))
    })

    return Service.of({ refresh })
  }),
)
