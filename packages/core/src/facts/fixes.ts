export * as Fixes from "./fixes"
import type { Event } from "@tenure/schema/event"
import type { Fact } from "@tenure/schema/fact"
import { Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { FromEvent } from "../call/from-event"
import type { Errors } from "../errors"
import { Projects } from "../project/projects"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import type { Values } from "../setting/values"
import { Briefing } from "./briefing"
import { FactRows } from "./fact-rows"
import { Files } from "./files"
import { JournalCalls } from "./journal-calls"
import { Attempt } from "./mine/attempt"
import { Cause } from "./mine/cause"
import { Place } from "./place"
import { FactSettings } from "./settings"

/** How far back the start of a call that has just ended is looked for. */
const RECENT_EVENTS = 40

/** The text to append to the result of a failure that an earlier session got past. */
export interface Interface {
  readonly ofCall: (call: Fact.Call) => Effect.Effect<Fact.Fix, Errors.Store>
  /** For the calls that end in these events, which are stored already. */
  readonly ofEvents: (
    member: Member.Info,
    values: Values.Interface,
    events: readonly Event.Info[],
  ) => Effect.Effect<Fact.Fix, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Fixes") {}

/** A pipe can hide a failure's exit code, but not a cause that Tenure knows. */
const mayHaveFailed = ({ exit, error, output }: FromEvent.End): boolean =>
  Boolean(exit || error) || Cause.of(Cause.ends(output)) !== undefined

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const projects = yield* Projects.Service
    const settings = yield* Settings.Service

    const find = Effect.fnUntraced(function* (
      { project, directory }: Pick<Member.Info, "project" | "directory">,
      values: Values.Interface,
      load: Effect.Effect<ReadonlyArray<Omit<JournalCalls.Joined, "id">>, Errors.Store>,
    ) {
      if (!FactSettings.areGiven(values) || !values.get(FactSettings.fixes)) return {}
      const facts = yield* FactRows.find(sql, { project, state: "active" })
      if (facts.length === 0) return {}
      const { root } = yield* projects.of(directory)
      const texts = (yield* load).flatMap((ended) => {
        const { fault } = Attempt.of(ended.call, Place.of(root, ended.directory))
        const best = fault && Briefing.fixesFor(facts, fault).find((fact) => Files.missing(fact, root) === undefined)
        return best ? [`[Tenure] An earlier session got past this: ${best.text}`] : []
      })
      return { fix: [...new Set(texts)].join("\n") || undefined }
    })

    const ofCall: Interface["ofCall"] = Effect.fn("Fixes.ofCall")(function* (given) {
      if (!mayHaveFailed(given)) return {}
      const { directory } = given
      const member = yield* members.find(Member.keyOf(given))
      const project = member?.project ?? (yield* projects.of(directory)).id
      const values = yield* settings.values({ project, settings: Member.environmentOf(given) ?? member?.settings })
      return yield* find(
        { project, directory },
        values,
        Effect.succeed([{ call: FromEvent.toolCall(given, given), directory }]),
      )
    })

    const ofEvents: Interface["ofEvents"] = (member, values, events) => {
      const failed = new Set(
        events.flatMap((event) => (event.type === "tool.end" && mayHaveFailed(event) ? event.call : [])),
      )
      if (failed.size === 0) return Effect.succeed({})
      const load = Effect.map(JournalCalls.before(sql, member.key, Number.MAX_SAFE_INTEGER, RECENT_EVENTS), (recent) =>
        recent.map(JournalCalls.joiner()).flatMap((joined) => (joined && failed.has(joined.id) ? joined : [])),
      )
      return find(member, values, load)
    }

    return Service.of({ ofCall, ofEvents })
  }),
)
