export * as Standing from "./standing"
import type { Fact } from "@tenure/schema/fact"
import { Clock, Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { FactRows } from "./fact-rows"
import { Files } from "./files"
import { LifeCycle } from "./life-cycle"

/** The active facts that hold in this checkout. Those whose file is gone for good retire on the way. */
export const inCheckout = Effect.fnUntraced(function* (sql: SqlClient, project: string, root: string) {
  const active = yield* FactRows.find(sql, { project, state: "active" })
  const lacking = new Set(active.filter((fact) => Files.missing(fact, root) !== undefined))
  if ([...lacking].some((fact) => Files.gone(fact, root) !== undefined)) {
    const now = yield* Clock.currentTimeMillis
    const retire = (fact: Fact.Info): Fact.Info[] => {
      const file = fact.state === "active" ? Files.gone(fact, root) : undefined
      return file === undefined ? [] : [LifeCycle.retired(fact, `\`${file}\` is gone`, now)]
    }
    yield* FactRows.update(sql, project, (known) => Effect.succeed([...known.values()].flatMap(retire)))
  }
  return active.filter((fact) => !lacking.has(fact))
})
