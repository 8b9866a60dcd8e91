export * as Injection from "./injection"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Planner } from "../plan/planner"
import type { Member } from "../session/member"
import { Adoption } from "./adoption"
import { Briefing } from "./briefing"
import { Fixes } from "./fixes"
import { FactSettings } from "./settings"
import { Standing } from "./standing"

/** Puts facts in the plan: the session's briefing, and the fix for a failure that the request reports. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const checkoutOf = yield* Adoption.make
    const fixes = yield* Fixes.Service
    const planner = yield* Planner.Service

    const briefing = Effect.fnUntraced(function* ({ key, project, directory }: Member.Info, budgetTokens: number) {
      const [kept] = yield* sql<{ text: string }>`SELECT text FROM briefing WHERE session = ${key}`
      if (kept) return kept.text
      const facts = yield* Standing.best(sql, project, (yield* checkoutOf(directory)).root, budgetTokens)
      const row = { session: key, project, text: Briefing.text(facts) }
      // Of two first requests, both get the text that was stored first.
      const [stored] = yield* sql<{ text: string }>`INSERT INTO briefing ${sql.insert(row)}
        ON CONFLICT (session) DO UPDATE SET text = briefing.text RETURNING text`
      return stored!.text
    })

    planner.part(
      Effect.fnUntraced(function* ({ request, member, values }) {
        if (!FactSettings.areGiven(values)) return {}
        const system = yield* briefing(member, values.get(FactSettings.tokens))
        // A shim that edits each request asks for a fix as the call ends, and has appended it by now.
        const events = request.last_call === undefined ? request.events : undefined
        return { system, ...(yield* fixes.ofEvents(member, values, events ?? [])) }
      }),
    )
  }),
)
