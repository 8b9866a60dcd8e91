export * as Reports from "./reports"
import type { Report } from "@tenure/schema/report"
import type { Session } from "@tenure/schema/session"
import { Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Accounts } from "../context/saving/accounts"
import type { Errors } from "../errors"
import { Requests } from "../ledger/requests"
import { Usage } from "../ledger/usage"
import { Price } from "../price/price"
import { ProjectName } from "../project/project-name"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Daily } from "./daily"
import { Misses } from "./misses"
import { Savings } from "./savings"
import { Scope } from "./scope"
import { SessionRows } from "./session-rows"
import { Sums } from "./sums"
import { Waste } from "./waste"

export interface Interface {
  readonly get: (query: Report.Query) => Effect.Effect<Report.Info, Errors.Invalid | Errors.Store>
  readonly timeline: (ref: Session.Ref) => Effect.Effect<Report.Timeline, Errors.NotFound | Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Reports") {}

const KEYS = { day: "day", month: "SUBSTR(day, 1, 7)", project: "project", model: "model", host: "host" } as const

const dearestFirst = (left: Report.Row, right: Report.Row): number =>
  right.known_cost - left.known_cost || right.requests - left.requests

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const accounts = yield* Accounts.Service
    const daily = yield* Daily.Service
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const projectNamed = yield* ProjectName.make

    const spend = (scope: Scope.Info, by: keyof typeof KEYS) => sql<Sums.Info & { key: string }>`
      SELECT ${sql.literal(KEYS[by])} AS key, ${sql.literal(Sums.OF_DAYS)} FROM daily
      WHERE ${Scope.days(sql, scope)} AND kind = ${Daily.SPEND} GROUP BY 1 ORDER BY 1`

    const others = (scope: Scope.Info) =>
      Effect.map(
        sql<Sums.Info & { kind: string }>`SELECT kind, ${sql.literal(Sums.OF_DAYS)} FROM daily
          WHERE ${Scope.days(sql, scope)} AND kind <> ${Daily.SPEND} GROUP BY kind`,
        (rows) => new Map(rows.map((row) => [row.kind, row])),
      )

    const unpricedModels = (scope: Scope.Info) =>
      Effect.map(
        sql<{ model: string }>`SELECT DISTINCT model FROM daily
          WHERE ${Scope.days(sql, scope)} AND kind = ${Daily.SPEND} AND unpriced > 0 ORDER BY model`,
        (rows) => rows.map((row) => row.model),
      )

    const get: Interface["get"] = Effect.fn("Reports.get")(function* (query) {
      const { by = "day", limit = Infinity } = query
      const scope = yield* Scope.of(query, query.project && (yield* projectNamed(query.project)))
      yield* accounts.flush
      yield* daily.refresh(scope.zone)
      const dated = by === "day" || by === "month"
      const byCost = query.sort === "cost" || !(dated || by === "session")
      const sums = yield* spend(scope, by === "session" ? "day" : by)
      const rows =
        by === "session"
          ? yield* (byCost ? SessionRows.dearest : SessionRows.latest)(sql, scope, limit + 1)
          : sums.map((sum) => ({ key: sum.key, ...Sums.toTotals(sum) }))
      if (byCost) rows.sort(dearestFirst)
      const total = Sums.toTotals(Sums.total(sums))
      const kinds = yield* others(scope)
      return {
        by,
        zone: scope.zone,
        rows: dated && !byCost ? rows.slice(-limit) : rows.slice(0, limit),
        more: rows.length > limit,
        total,
        title_cost: Usage.dollars(kinds.get(Daily.TITLE)?.cost ?? 0),
        unpriced_models: total.unpriced_requests > 0 ? yield* unpricedModels(scope) : [],
        waste: Waste.list(kinds),
        studied_cost: Usage.dollars(kinds.get(Waste.STUDIED)?.cost ?? 0),
        would_save: Usage.dollars(kinds.get(Waste.WOULD_SAVE)?.cost ?? 0),
        savings: yield* Savings.of(sql, scope, kinds),
      }
    })

    const timeline: Interface["timeline"] = Effect.fn("Reports.timeline")(function* (ref) {
      const member = yield* members.get(ref)
      const family = member.parent === null ? yield* members.families([member.key]) : [member]
      const children = new Map(family.filter(({ key }) => key !== member.key).map(({ key, id }) => [key, id]))
      const own = (yield* settings.values(member)).get(General.prices)
      const requests = yield* Requests.of(
        sql,
        family.map(({ key }) => key),
      )
      const misses = new Map(
        Map.groupBy(requests, ({ session }) => session)
          .values()
          .flatMap((one) => Misses.find(one, own)),
      )
      const steps = requests.map((request) => ({
        at: request.at,
        child: children.get(request.session),
        model: request.model ?? undefined,
        purpose: request.purpose,
        context: Price.contextOf(request),
        tokens: Usage.tokensOf({ ...Usage.none, ...request, cost: 0 }),
        cost: request.cost ?? undefined,
        miss: misses.get(request),
      }))
      return { steps }
    })

    return Service.of({ get, timeline })
  }),
)
