export * as Answers from "./answers"
import { Version } from "@tenure/client/link/version"
import { Background } from "@tenure/core/effect/background"
import { Errors } from "@tenure/core/errors"
import { Planner } from "@tenure/core/plan/planner"
import { Member } from "@tenure/core/session/member"
import { Members } from "@tenure/core/session/members"
import { Settings } from "@tenure/core/setting/settings"
import { Dispatch } from "@tenure/core/work/dispatch"
import { Draft } from "@tenure/hosts/draft"
import { Exchange } from "@tenure/hosts/hook/exchange"
import type { Hook } from "@tenure/hosts/hook/hook"
import { Watch } from "@tenure/hosts/hook/watch"
import { Hosts } from "@tenure/hosts/hosts"
import { Loose } from "@tenure/hosts/loose"
import type { Event } from "@tenure/schema/event"
import type { Plan } from "@tenure/schema/plan"
import { Hooks } from "@tenure/server/hooks"
import { Process } from "@tenure/server/process"
import { Clock, Effect, Fiber, Layer } from "effect"
import { ContextAnswers } from "./context-answers"
import { Valid } from "./valid"
import { Watcher } from "./watcher"

/** A long backlog is read on behind the agent's back. */
const TRANSCRIPT_WAIT_MS = Exchange.DEADLINE_MS / 2
/** How long a worker gets to start and claim, before another is asked for. */
const WORKER_START_MS = 3000

const headers = { [Exchange.VERSION_HEADER]: Version.current }

/** Turns a hook into events, and the plan into the host's reply. */
export const layer = Layer.effect(
  Hooks.Service,
  Effect.gen(function* () {
    const scope = yield* Effect.scope
    const watcher = yield* Watcher.Service
    const planner = yield* Planner.Service
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const dispatch = yield* Dispatch.Service
    const cut = yield* ContextAnswers.make
    const spooled = yield* Process.Spooled
    /** By host and directory, when a worker was last asked for. */
    const summoned = new Map<string, number>()

    const record = Effect.fnUntraced(function* (
      watch: Watch.Info,
      reading: Hook.Reading,
      events: readonly Event.Info[],
      settleMs = 0,
    ) {
      if (reading.moment === "start") yield* spooled.drain
      if (events.some((event) => event.type === "end")) {
        // A host that is leaving may hang up early, and its hand-over still needs the whole transcript.
        const close = Effect.andThen(watcher.catchUp(watch), watcher.admit(events))
        if (settleMs === 0) return yield* Fiber.join(yield* Effect.forkIn(close, scope))
        const later = Background.survive("Ending a session", Effect.delay(close, settleMs), undefined)
        return yield* Effect.as(Effect.forkIn(later, scope), events)
      }
      if (reading.transcriptFirst || reading.moment === "stop") {
        yield* Effect.timeoutOption(watcher.catchUp(watch), TRANSCRIPT_WAIT_MS)
      }
      return yield* watcher.admit(events)
    })

    const say = Effect.fnUntraced(function* (
      watch: Watch.Info,
      { moment, resumed }: Hook.Reading,
      request: Plan.Request,
    ): Effect.fn.Return<Hook.Say, Errors.Any> {
      if (moment === "stop" || moment === "tools" || moment === "none") return {}
      const plan = yield* planner.ofStored({ ...request, peek: moment === "start" })
      const isRoot = request.parent === undefined
      // The first prompt makes up for a start that no service heard.
      const briefs = moment === "start" || (moment === "prompt" && isRoot && !watch.briefed)
      if (briefs && isRoot) yield* watcher.update(watch, (known) => ({ ...known, briefed: true }))
      const context =
        [briefs && !resumed && plan.system, plan.fix, plan.nudge].filter(Boolean).join("\n\n") || undefined
      return { context, notice: plan.notice, stop: moment === "result" ? plan.stop : undefined }
    })

    const summon = Effect.fnUntraced(function* (origin: Event.Origin) {
      const member = yield* members.find(Member.keyOf(origin))
      if (!member || !(yield* dispatch.wants(member, "side_call"))) return headers
      const [now, place] = [yield* Clock.currentTimeMillis, `${member.host} ${member.directory}`]
      for (const [key, at] of summoned) if (now - at > WORKER_START_MS) summoned.delete(key)
      if (summoned.has(place)) return headers
      summoned.set(place, now)
      return { ...headers, [Exchange.WORK_HEADER]: encodeURIComponent(member.directory.toWellFormed()) }
    })

    const answer = Effect.fn("Hooks.answer")(function* ({ host, body, ...context }: Hooks.Call) {
      const dialect = Hosts.find(host)?.hooks
      if (!dialect) {
        const known = Hosts.all.flatMap(({ name, hooks }) => (hooks ? name : [])).join(", ")
        const message = `Tenure knows the hooks of ${known}, not of "${host}". Any host can use POST /api/event.`
        return yield* new Errors.NotFound({ message })
      }
      const payload = Loose.parse(body.trim())
      if (!Loose.isFields(payload))
        return yield* new Errors.Invalid({ message: "The hook's body is not a JSON object." })
      const call = { payload, event: context.event }
      const reading = dialect.read(call)
      if (!reading) return { reply: {}, headers }
      const complete = (origin: Event.Origin) => reading.events.map((draft) => Draft.complete(host, origin, draft))
      const named = { host, ...reading.origin }
      const fault = Valid.originFault(named) ?? complete(named).map(Valid.eventFault).find(Boolean)
      if (fault) return yield* new Errors.Invalid({ message: `Invalid hook: ${fault}` })

      const watch = yield* watcher.update(Watch.begin(host, reading.origin), (known) => ({
        ...Watch.heard(known, reading, {
          pid: context.pid,
          settings: context.settings && settings.known(context.settings),
        }),
        ended: false,
      }))
      const origin = { ...named, pid: watch.pid, settings: watch.settings }
      const events = yield* record(watch, reading, complete(origin), dialect.settleMs)
      const cuts = yield* cut(dialect, watch, reading, origin)
      const said = { ...cuts, ...(yield* say(watch, reading, { ...origin, events })) }
      const reply = Object.values(said).some(Boolean) ? dialect.reply(call, said) : {}
      return { reply, headers: yield* summon(origin) }
    })

    return { answer }
  }),
)
