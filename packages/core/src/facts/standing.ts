export * as Standing from "./standing"
import type { Fact } from "@tenure/schema/fact"
import { Clock, Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { Briefing } from "./briefing"
import { FactRows } from "./fact-rows"
import { Files } from "./files"
import { LifeCycle } from "./life-cycle"

/** Those of one project's active facts that hold in this checkout. One whose file is gone for good retires. */
export const inCheckout = Effect.fnUntraced(function* (sql: SqlClient, facts: readonly Fact.Info[], root: string) {
  const lacking = new Set(facts.filter((fact) => Files.missing(fact, root) !== undefined))
  const gone = [...lacking].find((fact) => Files.gone(fact, root) !== undefined)
  if (gone) {
    const now = yield* Clock.currentTimeMillis
    const retire = (fact: Fact.Info): Fact.Info[] => {
      const file = fact.state === "active" ? Files.gone(fact, root) : undefined
      return file === undefined ? [] : [LifeCycle.retired(fact, `\`${file}\` is gone`, now)]
    }
    yield* FactRows.update(sql, gone.project, (known) => Effect.succeed([...known.values()].flatMap(retire)))
  }
  return facts.filter((fact) => !lacking.has(fact))
})

/** A fact of ordinary length takes about this many tokens. */
const FACT_TOKENS = 14

/** The facts that a session in this checkout starts with. It reads no more of them than it takes to fill the budget. */
export const best = Effect.fnUntraced(function* (sql: SqlClient, project: string, root: string, budgetTokens: number) {
  for (let limit = 1 + Math.ceil(budgetTokens / FACT_TOKENS); ; limit *= 4) {
    const facts = yield* FactRows.best(sql, project, limit)
    const { chosen, full } = Briefing.choose(yield* inCheckout(sql, facts, root), budgetTokens)
    if (full || facts.length < limit) return chosen
  }
})
