export * as Cutter from "./cutter"
import type { Answer, Request } from "@tenure/schema/context"
import type { Event } from "@tenure/schema/event"
import { Clock, Context, Effect, Layer, Record } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { randomUUID } from "node:crypto"
import type { Errors } from "../errors"
import { Projects } from "../project/projects"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Course } from "./course"
import { Enrolment } from "./enrolment"
import { Batch } from "./mask/batch"
import { Accounts } from "./saving/accounts"
import { Tally } from "./saving/tally"
import { ContextSettings } from "./settings"
import { Terms } from "./terms"
import { Tools } from "./tools/tools"
import { Turn } from "./turn"

/** Sessions are held in memory up to these limits. One that is let go is rebuilt from its host's history. */
const MAX_SESSIONS = 64
const MAX_HELD_CHARS = 24_000_000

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
    const members = yield* Members.Service
    const projects = yield* Projects.Service
    const settings = yield* Settings.Service
    const tools = yield* Tools.Service
    const accounts = yield* Accounts.Service
    /** Latest last. */
    const sessions = new Map<string, Held>()

    function hold(key: string, held: Held): void {
      sessions.delete(key)
      let chars = 0
      for (const [index, [other, { course }]] of [...sessions].toReversed().entries()) {
        chars += course.end
        if (index + 1 >= MAX_SESSIONS || chars > MAX_HELD_CHARS) sessions.delete(other)
      }
      sessions.set(key, held)
    }

    const memberOf = Effect.fnUntraced(function* (origin: Event.Origin, at: number) {
      const member =
        (yield* members.find(Member.keyOf(origin))) ??
        Member.create(origin, (yield* projects.of(origin.directory)).id, at)
      return {
        ...member,
        model: origin.model ?? member.model,
        settings: Member.environmentOf(origin) ?? member.settings,
      }
    })

    const open = Effect.fnUntraced(function* (request: Request, project: string, at: number, holdoutShare: number) {
      const enrolment = yield* Enrolment.open(sql, request, { project, at, holdoutShare, underWay: request.step > 0 })
      const held: Held = { course: Course.make(), enrolment, unused: yield* tools.hidden(project, request.host) }
      return held
    })

    const next: Interface["next"] = Effect.fn("Cutter.next")(function* (request) {
      const key = Member.keyOf(request)
      const at = yield* Clock.currentTimeMillis
      const member = yield* memberOf(request, at)
      const values = yield* settings.values(member)
      const shadow = values.get(General.shadow)
      const known = request.token === undefined ? undefined : sessions.get(key)
      // In shadow a course holds cuts that were never made, so nothing else may build on it.
      if (request.token !== known?.token || (known && known.shadow !== shadow)) return { cuts: [] }
      // Taken at once, so that of two requests with one token only one goes on.
      if (known) known.token = undefined

      const held =
        known ?? (yield* open(request, member.project, at, shadow ? 0 : values.get(ContextSettings.holdoutShare)))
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

      const unused = prune ? held.unused : []
      const untouched = shadow || !(prune || trim || mask)
      const hidden = shadow ? unused : (request.hidden ?? unused)
      const toolsShare = Turn.toolsShare(offers, hidden, request.returned ?? false, course.cachedChars)
      const booked: Readonly<Record<string, Tally.Share>> =
        prune || trim || mask ? { ...shares, tools: toolsShare } : shares
      const tallies = Record.map(booked, (share) => Tally.of(share, course.cachedChars, cold, rates))
      yield* accounts.book({ session: key, at, shadow, steps: held.enrolment.steps, tallies })

      held.shadow = shadow
      held.token = randomUUID()
      hold(key, held)
      const opening = request.hidden === undefined && { hidden: untouched ? [] : unused, untouched }
      return { token: held.token, cuts: shadow ? [] : cuts, ...opening }
    })

    return Service.of({ next })
  }),
)
