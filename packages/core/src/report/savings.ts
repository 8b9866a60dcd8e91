export * as Savings from "./savings"
import type { Report } from "@tenure/schema/report"
import { Saving } from "@tenure/schema/saving"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { Accounts } from "../context/saving/accounts"
import type { Errors } from "../errors"
import { Usage } from "../ledger/usage"
import { Scope } from "./scope"
import type { Sums } from "./sums"

const signedDollars = (cost: number): number => (cost < 0 ? -Usage.dollars(-cost) : Usage.dollars(cost))

export const of = Effect.fnUntraced(function* (
  sql: SqlClient,
  scope: Scope.Info,
  sums: ReadonlyMap<string, Sums.Info>,
): Effect.fn.Return<Report.Savings, Errors.Store> {
  const parts = Saving.Mechanism.literals.map((kind) => ({
    kind,
    title: Accounts.TITLES[kind],
    cost: signedDollars(sums.get(kind)?.cost ?? 0),
  }))
  const [own] = yield* sql<{ calls: number; cost: number; unpriced: number }>`
    SELECT COUNT(*) AS calls, COALESCE(SUM(side_call.cost), 0) AS cost, COUNT(*) - COUNT(side_call.cost) AS unpriced
    FROM side_call JOIN session ON session.key = side_call.session
    WHERE charged IS NOT NULL AND ${Scope.events(sql, scope, "sent_at")}`
  const gross = parts.reduce((sum, part) => sum + part.cost, 0)
  return {
    parts,
    gross: signedDollars(gross),
    side_calls: own!.calls,
    side_call_cost: Usage.dollars(own!.cost),
    unpriced_side_calls: own!.unpriced,
    net: signedDollars(gross - own!.cost),
  }
})
