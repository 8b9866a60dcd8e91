export * as Budget from "./budget"
import type { Tokens } from "@tenure/schema/tokens"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Deliveries } from "../delivery/deliveries"
import { Parcel } from "../delivery/parcel"
import { Coordinator } from "../effect/coordinator"
import { Journal } from "../journal/journal"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import type { Values } from "../setting/values"
import { Cap } from "../side-call/cap"
import { Flags } from "./flags"
import { GuardSettings } from "./settings"

const CACHE_READ_SHARE = 0.1

const dollars = (usd: number): string => `$${Number(usd.toPrecision(4))}`

/** Interrupts a session, sub-agents and all, that has cost more than `session_budget_usd`. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const journal = yield* Journal.Service
    const deliveries = yield* Deliveries.Service
    const flags = yield* Flags.Service

    /** An unknown price is not a free one, or the budget would never be reached. */
    const assumedCost = Effect.fnUntraced(function* (member: Member.Info, values: Values.Interface) {
      if (member.unpriced === 0) return 0
      const [sums] =
        yield* sql<Tokens>`SELECT SUM(input) AS input, SUM(cache_read) AS cache_read, SUM(cache_write) AS cache_write,
        SUM(output) AS output FROM request WHERE session = ${member.key} AND cost IS NULL`
      return Cap.charge({ tokens: { ...sums!, cache_read: sums!.cache_read * CACHE_READ_SHARE }, at: 0 }, values)
        .charged
    })

    const stop = Effect.fnUntraced(function* (member: Member.Info, evidence: string, shadow: boolean) {
      // One for each turn, however many of its requests end over the budget.
      const id = `budget-${Bun.hash.xxHash64(`${member.key} ${member.turns} ${member.activity.settled_at}`).toString(36)}`
      yield* flags.add(member, {
        id,
        rule: "budget",
        evidence,
        call: member.calls,
        outcome: shadow ? "shadow" : "stopped",
      })
      const notice = `Tenure stopped the agent: ${evidence}. Raise session_budget_usd to go on.`
      if (!shadow) yield* deliveries.send(member, { id, mode: "interrupt", notice })
    }, sql.withTransaction)

    const check = Effect.fn("Budget.check")(function* (session: string) {
      const member = yield* members.find(session)
      const values = yield* settings.values(member ?? {})
      const budget = values.get(GuardSettings.budgetUsd)
      if (!member || budget === 0) return
      const family = yield* members.families([member.root])
      const assumed = (yield* Effect.forEach(family, (one) => assumedCost(one, values))).reduce(
        (sum, usd) => sum + usd,
        0,
      )
      const spent = family.reduce((sum, one) => sum + one.cost, assumed)
      if (spent < budget) return
      const cost = assumed > 0 ? `about ${dollars(spent)} at assumed prices` : dollars(spent)
      const evidence = `the session has cost ${cost}, and its budget is ${dollars(budget)}`
      const working = family.filter((one) => (one.key === session || one.key === one.root) && !Parcel.isIdle(one))
      yield* Effect.forEach(working, (one) => stop(one, evidence, values.get(General.shadow)))
    })

    const coordinator = yield* Coordinator.make("The session budget", check)
    journal.listen((arrivals) => {
      const sessions = new Set(arrivals.filter(({ event }) => event.type === "step.end").map(({ session }) => session))
      return Effect.forEach(sessions, coordinator.wake, { discard: true })
    })
  }),
)
