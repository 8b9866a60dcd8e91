export * as Accounts from "./accounts"
import { Saving } from "@tenure/schema/saving"
import type { Session } from "@tenure/schema/session"
import { Array, Context, Effect, Layer, Semaphore } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Background } from "../../effect/background"
import type { Errors } from "../../errors"
import { Stale } from "../../ledger/stale"
import { Sql } from "../../store/sql"
import { CutLog } from "./cut-log"
import { Holdout } from "./holdout"
import { Tally } from "./tally"

/** The agent does not wait for the books. A crash loses this much of an estimate. */
const WRITE_AFTER_MS = 1000

export const TITLES: Record<Saving.Mechanism, string> = {
  tools: "Unused tools hidden",
  trim: "Output trimmed",
  mask: "Old output masked",
}

export interface Entry {
  readonly session: string
  readonly at: number
  readonly shadow: boolean
  /** The requests that the session has made so far. */
  readonly steps: number
  readonly tallies: Partial<Record<Saving.Mechanism, Tally.Info>>
  /** The cuts that are new in it. */
  readonly made?: readonly CutLog.Entry[]
}

export interface Interface {
  /** Books one request, soon. */
  readonly book: (entry: Entry) => Effect.Effect<void>
  /** Books all that waits, now. */
  readonly flush: Effect.Effect<void, Errors.Store>
  /** Books them now, in the caller's transaction. */
  readonly write: (entries: ReadonlyArray<Entry>) => Effect.Effect<void, Errors.Store>
  readonly total: (query: Saving.Query) => Effect.Effect<Saving.Info, Errors.Store>
  readonly cuts: (ref: Session.Ref) => Effect.Effect<readonly Saving.Cut[], Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Accounts") {}

type Row = Tally.Info & { readonly mechanism: Saving.Mechanism; readonly shadow: number }

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const scope = yield* Effect.scope
    const turn = yield* Semaphore.make(1)
    const waiting: Entry[] = []
    const added = sql.literal(
      Tally.COLUMNS.map((name) => `${name} = context_saving.${name} + excluded.${name}`).join(", "),
    )
    const sums = sql.literal(Tally.COLUMNS.map((name) => `SUM(saving.${name}) AS ${name}`).join(", "))

    const writeOne = Effect.fnUntraced(function* ({ session, at, shadow, steps, tallies, made = [] }: Entry) {
      const known = yield* sql`UPDATE context_session SET steps = ${steps} WHERE session = ${session} RETURNING session`
      const slot = { session, at: Stale.slotOf(at), shadow: Number(shadow) }
      const rows = Object.entries(tallies).map(([mechanism, tally]) => ({
        ...slot,
        mechanism,
        ...tally,
      }))
      // A session that was forgotten in the meantime stays so.
      if (known.length === 0 || !Array.isArrayNonEmpty(rows)) return
      yield* sql`INSERT INTO context_saving ${sql.insert(rows)} ON CONFLICT (session, at, mechanism, shadow) DO UPDATE SET ${added}, forwarded = NULL`
      yield* CutLog.add(sql, session, at, made)
    })

    const write: Interface["write"] = Effect.fnUntraced(function* (entries) {
      yield* Effect.forEach(entries, writeOne, { discard: true })
      yield* Stale.times(
        sql,
        entries.map(({ at }) => at),
      )
    })

    const flush = Effect.suspend(() =>
      waiting.length === 0 ? Effect.void : sql.withTransaction(write(waiting.splice(0))),
    ).pipe(Effect.uninterruptible, turn.withPermits(1))
    const flushQuietly = Background.survive("Booking savings", flush, undefined)
    yield* Effect.addFinalizer(() => flushQuietly)

    const book: Interface["book"] = Effect.fnUntraced(function* (entry) {
      if (waiting.push(entry) === 1) yield* Effect.forkIn(Effect.delay(flushQuietly, WRITE_AFTER_MS), scope)
    })

    const total: Interface["total"] = Effect.fn("Accounts.total")(function* ({
      from = 0,
      to = 8.64e15,
      host,
      session,
      project,
    }) {
      yield* flush
      const whose = Sql.matching(sql, { "own.host": host, "own.project": project })
      const roots = sql`own.root IN (SELECT key FROM session WHERE id = ${session ?? ""})`
      const matching = session === undefined ? whose : sql.and([whose, roots])
      const [since, until] = [Math.floor(from), Math.floor(to)]
      const rows = yield* sql<Row>`SELECT saving.mechanism, saving.shadow, ${sums}
        FROM context_saving AS saving JOIN context_session AS own ON own.session = saving.session
        WHERE ${matching} AND saving.at >= ${since} AND saving.at <= ${until} GROUP BY saving.mechanism, saving.shadow`
      const samples = yield* sql<Holdout.Sample>`SELECT own.arm, CAST(SUM(member.calls) AS DOUBLE PRECISION) AS calls,
          SUM(member.cost) + (SELECT COALESCE(SUM(cost), 0) FROM side_call WHERE side_call.root = own.session) AS cost
        FROM context_session AS own JOIN session AS member ON member.root = own.session
        WHERE ${matching} AND own.arm IS NOT NULL AND own.at >= ${since} AND own.at <= ${until}
        GROUP BY own.session, own.arm HAVING SUM(member.unpriced) = 0 AND SUM(member.cost) > 0`
      const parts = Saving.Mechanism.literals.map((mechanism) =>
        partOf(
          mechanism,
          rows.find((row) => row.mechanism === mechanism && !row.shadow),
        ),
      )
      return {
        parts,
        net: parts.reduce((sum, { net }) => sum + net, 0),
        shadow_net: rows.reduce((sum, row) => sum + (row.shadow ? Tally.net(row) : 0), 0),
        holdout: Holdout.compare(samples),
      }
    })

    return Service.of({ book, write, flush, total, cuts: (ref) => Effect.andThen(flush, CutLog.list(sql, ref)) })
  }),
)

function partOf(mechanism: Saving.Mechanism, row: Tally.Info | undefined): Saving.Part {
  const { tokens = 0, gross = 0, rewrite_cost = 0, recalls = 0, recall_cost = 0 } = row ?? {}
  const net = row ? Tally.net(row) : 0
  return {
    mechanism,
    title: TITLES[mechanism],
    tokens: Math.round(tokens),
    gross,
    rewrite_cost,
    recalls,
    recall_cost,
    net,
  }
}
