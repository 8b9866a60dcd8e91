export * as Cutter from "./cutter"
import { Recent } from "@tenure/rules/recent"
import type { Answer, Request } from "@tenure/schema/context"
import { Context, Effect, Layer, Record } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { randomUUID } from "node:crypto"
import type { Errors } from "../errors"
import { Planner } from "../plan/planner"
import { General } from "../setting/general"
import { Course } from "./course"
import { Enrolment } from "./enrolment"
import { Batch } from "./mask/batch"
import { Release } from "./release"
import { Accounts } from "./saving/accounts"
import { CutLog } from "./saving/cut-log"
import { Tally } from "./saving/tally"
import { ContextSettings } from "./settings"
import { Subject } from "../session/subject"
import { Terms } from "./terms"
import { Tools } from "./tools/tools"
import { Turn } from "./turn"

/** Sessions are held in memory up to these limits. One that is let go is rebuilt from its host's history. */
const MAX_SESSIONS = 64
const MAX_HELD_CHARS = 12_000_000

export interface Interface {
  readonly next: (request: Request) => Effect.Effect<Answer, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Cutter") {}

interface Held {
  readonly course: Course.Info
  enrolment: Enrolment.Info
  /** What the project would hide. */
  readonly unused: ReadonlyArray<string>
  shadow?: boolean
  token?: string
}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const subjectOf = yield* Subject.make
    const planner = yield* Planner.Service
    const tools = yield* Tools.Service
    const accounts = yield* Accounts.Service
    /** Latest last. */
    const sessions = new Map<string, Held>()

    yield* Release.atHandover("cuts", sessions)

    function hold(key: string, held: Held): void {
      Recent.keep(sessions, key, held, MAX_SESSIONS)
      let chars = sessions.values().reduce((total, { course }) => total + Course.heldChars(course), 0)
      for (const [other, { course }] of sessions) {
        if (chars <= MAX_HELD_CHARS || other === key) return
        sessions.delete(other)
        chars -= Course.heldChars(course)
      }
    }

    const open = Effect.fnUntraced(function* (
      request: Request,
      subject: Subject.Info,
    ): Effect.fn.Return<Held, Errors.Store> {
      const enrolment = yield* Enrolment.open(sql, request, subject, request.step > 0)
      return { course: Course.make(), enrolment, unused: yield* tools.hidden(subject.member.project, request.host) }
    })

    const decide = Effect.fnUntraced(function* (
      request: Request,
      subject: Subject.Info,
    ): Effect.fn.Return<Answer, Errors.Store> {
      const { at, member, values } = subject
      const { key } = member
      const shadow = values.get(General.shadow)
      const known = request.token === undefined ? undefined : sessions.get(key)
      // In shadow a course holds cuts that were never made, so nothing else may build on it.
      if (request.token !== known?.token || (known && known.shadow !== shadow)) return { cuts: [] }
      // Taken at once, so that of two requests with one token only one goes on.
      if (known) known.token = undefined

      const held = known ?? (yield* open(request, subject))
      if (request.offers) yield* Enrolment.noteOffers(sql, key, request.offers)
      const { course, enrolment } = held
      const { offers = enrolment.offers } = request
      held.enrolment = { ...enrolment, offers, steps: Math.max(enrolment.steps, request.step) + 1 }

      const may = !enrolment.untouched && (request.way_back || shadow)
      const [prune, trim, mask] = [
        ContextSettings.pruneTools,
        ContextSettings.trimOutput,
        ContextSettings.maskOutput,
      ].map((setting) => may && values.get(setting))
      const rates = Terms.rates(member, values, at, course.cachedChars / Tally.CHARS_PER_TOKEN)
      const cold = Terms.isCold(member, values, request.idle_ms)
      const weights = rates?.write ? rates : Batch.USUAL_WEIGHTS
      const { cuts, shares } = Turn.take(course, request, {
        trim: trim ? { pointers: true } : undefined,
        mask: mask ? { weights, cold, lengths: enrolment.lengths } : undefined,
      })

      // A sub-agent has fewer tools, and is not to be promised the rest. A root's MCP servers may be yet to connect.
      const has = (name: string): boolean => request.parent === undefined || offers.some((offer) => offer.name === name)
      const unused = prune ? held.unused.filter(has) : []
      const untouched = shadow || !(prune || trim || mask)
      const hidden = shadow ? unused : (request.hidden ?? unused)
      const toolsShare = Turn.toolsShare(offers, hidden, request.returned ?? false, course.cachedChars)
      const booked: Readonly<Record<string, Tally.Share>> =
        prune || trim || mask ? { ...shares, tools: toolsShare } : shares
      const tallies = Record.map(booked, (share) => Tally.of(share, course.cachedChars, cold, rates))
      const newlyHidden = { count: enrolment.steps === 0 ? hidden.length : 0, chars: toolsShare.savedChars }
      const made = shadow ? [] : CutLog.entries(cuts, newlyHidden)
      yield* accounts.book({ session: key, at, shadow, steps: held.enrolment.steps, tallies, made })

      held.shadow = shadow
      held.token = randomUUID()
      hold(key, held)
      const opening = request.hidden === undefined && { hidden: untouched ? [] : unused, untouched }
      return { token: held.token, cuts: shadow ? [] : cuts, ...opening }
    })

    planner.part(({ request, ...subject }) =>
      request.context
        ? Effect.map(decide({ ...request, ...request.context }, subject), (context) => ({ context }))
        : Effect.succeed({}),
    )

    return Service.of({ next: (request) => Effect.flatMap(subjectOf(request), (subject) => decide(request, subject)) })
  }),
)
