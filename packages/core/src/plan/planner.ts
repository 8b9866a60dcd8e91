export * as Planner from "./planner"
import type { Plan } from "@tenure/schema/plan"
import { Clock, Context, Effect, Layer } from "effect"
import type { Errors } from "../errors"
import { Journal } from "../journal/journal"
import { Projects } from "../project/projects"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import type { Values } from "../setting/values"

export interface Input {
  readonly request: Plan.Request
  /** Not stored yet when the plan is asked for before the session's first event. */
  readonly member: Member.Info
  readonly values: Values.Interface
}

/** The agent waits for every part, so each must be quick however long the history. */
export type Part = (input: Input) => Effect.Effect<Plan.Info, Errors.Store>

export interface Interface {
  /** Adds to every plan. System texts are joined in the order in which their parts were added. */
  readonly part: (part: Part) => void
  /** Runs before every part. The agent waits for it too. */
  readonly before: (step: (input: Input) => Effect.Effect<void, Errors.Store>) => void
  readonly next: (request: Plan.Request) => Effect.Effect<Plan.Info, Errors.Conflict | Errors.Store>
  /** The same, for a request whose `events` are stored already. */
  readonly ofStored: (request: Plan.Request) => Effect.Effect<Plan.Info, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Planner") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const journal = yield* Journal.Service
    const members = yield* Members.Service
    const projects = yield* Projects.Service
    const settings = yield* Settings.Service
    const parts: Part[] = []

    const ofStored: Interface["ofStored"] = Effect.fnUntraced(function* (request) {
      const member =
        (yield* members.find(Member.keyOf(request))) ??
        Member.create(request, (yield* projects.of(request.directory)).id, yield* Clock.currentTimeMillis)
      const values = yield* settings.values({
        project: member.project,
        settings: Member.environmentOf(request) ?? member.settings,
      })
      const pieces = yield* Effect.forEach(parts, (part) => part({ request, member, values }))
      const system = pieces.flatMap((piece) => piece.system || []).join("\n\n") || undefined
      return Object.assign({}, ...pieces, { system }) as Plan.Info
    })

    const next: Interface["next"] = Effect.fn("Planner.next")(function* (request) {
      yield* journal.admit(request.events ?? [])
      return yield* ofStored(request)
    })

    return Service.of({
      part: (part) => void parts.push(part),
      before: (step) => void parts.unshift((input) => Effect.as(step(input), {})),
      next,
      ofStored,
    })
  }),
)
