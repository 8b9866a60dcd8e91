export * as Flags from "./flags"
import type { Flag } from "@tenure/schema/flag"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import type { Member } from "../session/member"
import { Call } from "../side-call/call"
import { Sql } from "../store/sql"
import type { Policy } from "./policy"

/** More than any allowance, so that the ignored nudges of a stretch are all among them. */
const LATEST_FLAGS = 128

export interface Draft extends Policy.Past {
  readonly evidence: string
}

export interface Filter {
  readonly host?: string
  /** A session together with its sub-agents, or one of those. */
  readonly session?: string
  readonly limit?: number
}

/** The `flag` table. A flag, its side call and its delivery share one ID. */
export interface Interface {
  /** A known ID changes nothing. */
  readonly add: (member: Member.Info, flag: Draft) => Effect.Effect<void, Errors.Store>
  readonly conclude: (
    id: string,
    outcome: Flag.Outcome,
    verdict: Flag.Verdict | undefined,
  ) => Effect.Effect<void, Errors.Store>
  /** A session's own latest flags for loops, oldest first. */
  readonly latest: (session: string) => Effect.Effect<Policy.Past[], Errors.Store>
  /** Oldest first. `limit` keeps the latest. */
  readonly list: (filter: Filter) => Effect.Effect<Flag.Info[], Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Flags") {}

interface Listed extends Draft {
  readonly at: number
  readonly host: string
  readonly own_id: string
  readonly root_id: string
  readonly verdict: string | null
  readonly error: string | null
  readonly model: string | null
  readonly cost: number | null
  readonly charged: number | null
  readonly estimated: number | null
  readonly nudge: string | null
  readonly delivery: string | null
}

function toInfo({ id, host, at, call, rule, evidence, ...row }: Listed): Flag.Info {
  const dropped = row.delivery === "dropped" || row.delivery === "failed"
  const free = row.outcome !== "judging" && row.charged === null
  return {
    id,
    host,
    at,
    call,
    rule,
    evidence,
    session: row.root_id,
    child: row.own_id === row.root_id ? undefined : row.own_id,
    verdict: row.verdict === null ? undefined : JSON.parse(row.verdict),
    error: row.error ?? undefined,
    outcome: dropped ? "dropped" : row.outcome,
    nudge: dropped ? undefined : (row.nudge ?? undefined),
    model: row.model ?? undefined,
    cost: free ? 0 : (row.cost ?? undefined),
    estimated: row.estimated === 1,
  }
}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient

    const add: Interface["add"] = Effect.fn("Flags.add")(function* ({ key, root }, flag) {
      const row = {
        ...flag,
        evidence: Call.storable(flag.evidence),
        session: key,
        root,
        at: yield* Clock.currentTimeMillis,
      }
      yield* sql`INSERT INTO flag ${sql.insert(row)} ON CONFLICT (id) DO NOTHING`
    })

    const conclude: Interface["conclude"] = (id, outcome, verdict) =>
      Effect.asVoid(
        sql`UPDATE flag SET outcome = ${outcome}, verdict = ${verdict ? JSON.stringify(verdict) : null} WHERE id = ${id}`,
      )

    const latest: Interface["latest"] = (session) =>
      Effect.map(
        sql<Policy.Past>`SELECT id, call, rule, outcome FROM flag WHERE session = ${session} AND rule <> 'budget'
          ORDER BY seq DESC LIMIT ${LATEST_FLAGS}`,
        (rows) => rows.toReversed(),
      )

    const list: Interface["list"] = Effect.fn("Flags.list")(function* ({ host, session, limit }) {
      const named = session === undefined ? sql.literal("") : sql`AND (top.id = ${session} OR own.id = ${session})`
      const rows =
        yield* sql<Listed>`SELECT flag.*, own.host, own.id AS own_id, top.id AS root_id, judge.error, judge.model,
          judge.cost, judge.charged, judge.estimated, delivery.text AS nudge, delivery.state AS delivery
        FROM flag JOIN session AS own ON own.key = flag.session JOIN session AS top ON top.key = own.root
        LEFT JOIN side_call AS judge ON judge.id = flag.id LEFT JOIN delivery ON delivery.id = flag.id
        WHERE ${Sql.matching(sql, { "own.host": host })} ${named} ORDER BY flag.seq DESC ${Sql.limit(sql, limit)}`
      return rows.map(toInfo).reverse()
    })

    return Service.of({ add, conclude, latest, list })
  }),
)
