export * as Planner from "./planner"
import type { Plan } from "@tenure/schema/plan"
import { Context, Effect, Layer } from "effect"
import type { Errors } from "../errors"
import { Journal } from "../journal/journal"
import { Subject } from "../session/subject"

export interface Input extends Subject.Info {
  readonly request: Plan.Request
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
    const subjectOf = yield* Subject.make
    const parts: Part[] = []

    const ofStored: Interface["ofStored"] = Effect.fnUntraced(function* (request) {
      const input = { ...(yield* subjectOf(request)), request }
      const pieces = yield* Effect.forEach(parts, (part) => part(input))
      const system = pieces.flatMap((piece) => piece.system || []).join("\n\n") || undefined
      return Object.assign({}, ...pieces, { system }) as Plan.Info
    })

    const next: Interface["next"] = Effect.fn("Planner.next")(function* (request) {
      if (request.events) yield* journal.admit(request.events)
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
