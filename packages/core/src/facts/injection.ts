export * as Injection from "./injection"
import type { Event } from "@tenure/schema/event"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Planner } from "../plan/planner"
import { Projects } from "../project/projects"
import type { Member } from "../session/member"
import { General } from "../setting/general"
import { Briefing } from "./briefing"
import { FactRows } from "./fact-rows"
import { Files } from "./files"
import { JournalCalls } from "./journal-calls"
import { Attempt } from "./mine/attempt"
import { Cause } from "./mine/cause"
import { Place } from "./place"
import { FactSettings } from "./settings"
import { Standing } from "./standing"

/** How far back the start of a call that has just ended is looked for. */
const RECENT_EVENTS = 40

/** A pipe can hide a failure's exit code, but not a cause that Tenure knows. */
const mayHaveFailed = (event: Event.Info): event is Event.Of<"tool.end"> =>
  event.type === "tool.end" && (Boolean(event.exit || event.error) || Cause.of(Cause.ends(event.output)) !== undefined)

/** Puts facts in the plan: the session's briefing, and the fix for a failure that the request reports. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const projects = yield* Projects.Service
    const planner = yield* Planner.Service

    const briefing = Effect.fnUntraced(function* ({ key, project, directory }: Member.Info, budgetTokens: number) {
      const [kept] = yield* sql<{ text: string }>`SELECT text FROM briefing WHERE session = ${key}`
      if (kept) return kept.text
      const facts = yield* Standing.inCheckout(sql, project, (yield* projects.of(directory)).root)
      const row = { session: key, project, text: Briefing.text(Briefing.choose(facts, budgetTokens)) }
      // Of two first requests, both get the text that was stored first.
      const [stored] = yield* sql<{ text: string }>`INSERT INTO briefing ${sql.insert(row)}
        ON CONFLICT (session) DO UPDATE SET text = briefing.text RETURNING text`
      return stored!.text
    })

    const fix = Effect.fnUntraced(function* (member: Member.Info, events: readonly Event.Info[]) {
      const failed = new Set(events.filter(mayHaveFailed).map(({ call }) => call))
      if (failed.size === 0) return undefined
      const active = yield* FactRows.find(sql, { project: member.project, state: "active" })
      const facts = active.filter(({ triggers }) => triggers.length > 0)
      if (facts.length === 0) return undefined
      const recent = yield* JournalCalls.before(sql, member.key, Number.MAX_SAFE_INTEGER, RECENT_EVENTS)
      const { root } = yield* projects.of(member.directory)
      const texts = recent.map(JournalCalls.joiner()).flatMap((joined) => {
        const fault = joined && failed.has(joined.id) && Attempt.of(joined.call, Place.of(root, joined.directory)).fault
        const best = fault && Briefing.fixesFor(facts, fault).find((fact) => Files.missing(fact, root) === undefined)
        return best ? [`[Tenure] An earlier session got past this: ${best.text}`] : []
      })
      return [...new Set(texts)].join("\n") || undefined
    })

    planner.part(
      Effect.fn("Injection.plan")(function* ({ request, member, values }) {
        if (!values.get(FactSettings.enabled) || values.get(General.shadow)) return {}
        return {
          system: yield* briefing(member, values.get(FactSettings.tokens)),
          fix: values.get(FactSettings.fixes) ? yield* fix(member, request.events ?? []) : undefined,
        }
      }),
    )
  }),
)
