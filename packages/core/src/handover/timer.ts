export * as Timer from "./timer"
import type { HandoverEvent } from "@tenure/schema/handover-event"
import type { Session } from "@tenure/schema/session"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Background } from "../effect/background"
import { Errors } from "../errors"
import { Machine } from "../machine"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import { Presence } from "../team/presence"
import { Handovers } from "./handovers"
import { Quiet } from "./quiet"
import { QuietSettings } from "./settings"

/** Timers stand still while a laptop sleeps, so the wall clock is read at least this often. */
const POLL_MS = 1000
const PAGE = 100

export interface Interface {
  /** Hands over every session that is due, and returns when the next one is. */
  readonly sweep: Effect.Effect<number, Errors.Store>
  readonly run: Effect.Effect<never>
  /** Hands a session over now. With nothing new, answers with its last hand-over. */
  readonly now: (ref: Session.Ref) => Effect.Effect<HandoverEvent, Errors.NotFound | Errors.Store>
  /** Runs, outside any transaction, before the timer or a user closes a stretch: a last chance to admit events. */
  readonly beforeClose: (catchUp: (root: Member.Info) => Effect.Effect<unknown, unknown>) => void
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Timer") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const machine = yield* Machine.Service
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const handovers = yield* Handovers.Service
    const catchUps: Parameters<Interface["beforeClose"]>[0][] = []
    /** When the timer began to run, or last found the store down. */
    let outageEndedAt = -Infinity
    const noteOutage = Effect.map(Clock.currentTimeMillis, (now) => void (outageEndedAt = now))

    const catchUp = (root: Member.Info) =>
      Effect.forEach(catchUps, (run) => Background.survive("Catching up before a hand-over", run(root), undefined))
    const lockRoot = (key: string) => Effect.map(members.lock([key]), (locked) => locked.get(key))

    const look = Effect.fn("Timer.look")(function* (key: string) {
      const root = yield* lockRoot(key)
      if (!root || root.due_at === null) return
      const policy = QuietSettings.policy(yield* settings.values(root), root.host)
      const now = yield* Clock.currentTimeMillis
      const host = yield* Presence.ofHost(sql, machine, root, { now, quietMs: policy.quiet_ms, outageEndedAt })
      const decision = Quiet.decide(yield* members.families([key]), policy, now, host)
      yield* "reason" in decision
        ? handovers.close(root, decision.reason)
        : sql`UPDATE session SET due_at = ${decision.lookAt} WHERE key = ${key}`
    }, sql.withTransaction)

    const sweep = Effect.gen(function* () {
      while (true) {
        const now = yield* Clock.currentTimeMillis
        const [first] = yield* sql<{
          due_at: number
        }>`SELECT due_at FROM session WHERE due_at IS NOT NULL ORDER BY due_at LIMIT 1`
        if (!first || first.due_at > now) return first?.due_at ?? Infinity
        const due = yield* sql<{
          key: string
        }>`SELECT key FROM session WHERE due_at <= ${now} ORDER BY due_at LIMIT ${PAGE}`
        for (const root of yield* members.findAll(due.map((row) => row.key))) {
          yield* catchUp(root)
          yield* look(root.key)
          yield* Effect.yieldNow
        }
      }
    })

    const watch = Effect.forever(
      Effect.gen(function* () {
        const nextAt = yield* Background.survive(
          "The quiet timer",
          Effect.tapError(sweep, () => noteOutage),
          Infinity,
        )
        yield* Effect.sleep(Math.max(1, Math.min(POLL_MS, nextAt - (yield* Clock.currentTimeMillis))))
      }),
    )

    const run = Effect.andThen(noteOutage, watch)

    const closeNow = Effect.fnUntraced(function* (key: string) {
      const root = (yield* lockRoot(key))!
      if (root.due_at !== null) return yield* handovers.close(root, "manual")
      return (yield* handovers.list({ host: root.host, session: root.id })).at(-1)
    }, sql.withTransaction)

    const now: Interface["now"] = Effect.fn("Timer.now")(function* (ref) {
      const { root } = yield* members.get(ref)
      yield* catchUp((yield* members.find(root))!)
      const message = `Session "${ref.session}" has no events to hand over.`
      return (yield* closeNow(root)) ?? (yield* new Errors.NotFound({ message }))
    })

    // A shorter window is in force at once, also for sessions that already wait.
    settings.onChange((name) =>
      name.includes("quiet") ? sql`UPDATE session SET due_at = 0 WHERE due_at IS NOT NULL` : Effect.void,
    )

    return Service.of({ sweep, run, now, beforeClose: (run) => void catchUps.push(run) })
  }),
)
