export * as Adoption from "./adoption"
import type { Fact } from "@tenure/schema/fact"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Machine } from "../machine"
import type { Identity } from "../project/identity"
import { Projects } from "../project/projects"
import { FactRows } from "./fact-rows"
import { LifeCycle } from "./life-cycle"

/** Finds a directory's project, which first takes over the facts that it had before it gained a remote. */
export const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const machine = yield* Machine.Service
  const projects = yield* Projects.Service

  const adopt = Effect.fnUntraced(function* (project: string, former: Identity.Former) {
    // An older fact is of another repository that stood in the same folder.
    const load = Effect.map(FactRows.find(sql, { project: former.id }), (facts) =>
      facts.filter(({ at }) => at >= former.since),
    )
    if ((yield* load).length === 0) return
    const take = Effect.fnUntraced(function* (known: ReadonlyMap<string, Fact.Info>) {
      const facts = yield* load
      for (const fact of facts) yield* FactRows.remove(sql, fact)
      return facts
        .map((fact) => LifeCycle.moved(fact, project))
        .filter(({ id, state }) => !known.has(id) || state === "forgotten")
    })
    yield* FactRows.update(sql, project, take)
  })

  return Effect.fnUntraced(function* (directory: string) {
    const checkout = yield* projects.of(directory)
    // A team's facts are only copies here.
    if (!machine.inTeam) for (const former of checkout.formers ?? []) yield* adopt(checkout.id, former)
    return checkout
  })
})
