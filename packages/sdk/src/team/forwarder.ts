export * as Forwarder from "./forwarder"
import { Spool } from "@tenure/client/link/spool"
import { Background } from "@tenure/core/effect/background"
import { Signal } from "@tenure/core/effect/signal"
import { Journal } from "@tenure/core/journal/journal"
import { Eraser } from "@tenure/core/retention/eraser"
import { Overview } from "@tenure/core/status/overview"
import { Backlog } from "@tenure/core/team/backlog"
import { Dispatch } from "@tenure/core/work/dispatch"
import type { Team } from "@tenure/schema/team"
import { Clock, Effect, Semaphore } from "effect"
import type { Uplink } from "./uplink"

const REQUEST_LIMIT_MS = 20_000
/** Events that come this close together share a request. */
const GATHER_MS = 100
/** While the team learns from a hand-over, a runner may be waiting for its side call. */
const LEARNING_MS = 300
/** Well inside the shortest quiet window, since a machine that is silent for a whole one counts as gone. */
const ACTIVE_MS = 3000
const IDLE_MS = 20_000
const FIRST_RETRY_MS = 500
const MAX_RETRY_MS = 5000
const PARTING_MS = 2000

export type Interface = Effect.Success<ReturnType<typeof make>>

const NO_NEWS: Team.Receipt = { rejected: [], waiting: [], learning: [] }

/** Sends the journal to the team, beside the hooks and never in their way. The cursor moves once the team has a batch. */
export const make = Effect.fnUntraced(function* (home: string, machine: string, uplink: Uplink.Interface) {
  const journal = yield* Journal.Service
  const dispatch = yield* Dispatch.Service
  const overview = yield* Overview.Service
  const eraser = yield* Eraser.Service
  const backlog = yield* Backlog.make
  const turn = yield* Semaphore.make(1)
  const changed = Signal.make()
  let news = NO_NEWS
  let failure: { readonly message: string; readonly count: number } | undefined
  let runnerSeenAt = 0
  let lagMs: number | undefined

  const sendPage = Effect.gen(function* () {
    yield* backlog.address(`${machine} ${yield* uplink.peer}`)
    const page = yield* backlog.next
    const clock = { sent_at: yield* Clock.currentTimeMillis, lag_ms: lagMs }
    news = yield* uplink.call(REQUEST_LIMIT_MS, (client, options) =>
      client.team.forward({ ...page.batch, ...clock, machine }, options),
    )
    if (failure) yield* Effect.logInfo("The team answers again")
    failure = undefined
    lagMs = news.lag_ms
    if (news.lacks_after !== undefined) {
      yield* Effect.logWarning("The team has lost events that it had, so they are sent again")
      return yield* Effect.as(backlog.rewind(news.lacks_after), true)
    }
    for (const { id, reason } of [...page.unfit, ...news.rejected])
      yield* Effect.ignore(Effect.try(() => Spool.setAside(home, id, `Not taken by the team: ${reason.slice(0, 500)}`)))
    if (!page.empty) yield* backlog.acknowledge(page)
    if (news.waiting.length > 0) yield* dispatch.notify
    return page.full
  })

  const noteFailure = Effect.fnUntraced(function* ({ message }: Uplink.Failure) {
    if (failure?.message !== message) yield* Effect.logWarning(message)
    failure = { message, count: (failure?.count ?? 0) + 1 }
    news = NO_NEWS
  })

  const send = turn.withPermit(
    Effect.catchTag(Effect.repeat(sendPage, { while: (more) => more }), "Uplink.Failure", noteFailure),
  )

  const runnerIsNear = Effect.map(Clock.currentTimeMillis, (now) => now - runnerSeenAt < IDLE_MS)

  const round = Effect.gen(function* () {
    const pause = changed.listen()
    yield* send
    if (failure) return yield* Effect.sleep(Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** (failure.count - 1)))
    const active = (yield* runnerIsNear) || (yield* overview.pending)
    yield* Effect.sleep(GATHER_MS)
    return yield* pause(news.learning.length > 0 ? LEARNING_MS : active ? ACTIVE_MS : IDLE_MS)
  })

  const link = Effect.map(backlog.size, (unsent_events): Team.Link => ({
    url: uplink.url(),
    unsent_events,
    problem: failure?.message,
  }))

  yield* backlog.begin
  journal.listen(() => changed.notify)
  eraser.after(() => changed.notify)
  overview.report(
    Effect.map(link, ({ problem, unsent_events }) =>
      problem ? [`${problem} Events kept for it: ${unsent_events}.`] : [],
    ),
  )
  // A runner's last events are often its service's last too.
  yield* Effect.addFinalizer(() => Effect.ignore(Effect.timeout(Effect.interruptible(send), PARTING_MS)))
  const loop = Effect.forever(
    Effect.flatMap(Background.survive("Forwarding", Effect.as(round, 0), MAX_RETRY_MS), Effect.sleep),
  )
  yield* Effect.forkScoped(Effect.withTracerEnabled(loop, false))

  return {
    flush: Effect.andThen(send, link),
    /** What the team said last; nothing while it cannot be reached. */
    news: (): Team.Receipt => news,
    reachable: (): boolean => failure === undefined,
    holdsEnd: backlog.holdsEnd,
    /** Says that a host could take side calls now, so that the team is asked for them more often. */
    noteRunner: Effect.gen(function* () {
      if (!(yield* runnerIsNear)) yield* changed.notify
      runnerSeenAt = yield* Clock.currentTimeMillis
    }),
  }
})
