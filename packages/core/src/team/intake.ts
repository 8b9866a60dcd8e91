export * as Intake from "./intake"
import type { Event } from "@tenure/schema/event"
import type { Session } from "@tenure/schema/session"
import type { Team } from "@tenure/schema/team"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Handovers } from "../handover/handovers"
import { Journal } from "../journal/journal"
import { Eraser } from "../retention/eraser"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import { Calls } from "../side-call/calls"
import { Dispatch } from "../work/dispatch"
import { CallRecord } from "./call-record"
import { Caller } from "./caller"
import { Lag } from "./lag"
import { PathProject } from "./path-project"
import { Presence } from "./presence"
import { SavingRecord } from "./saving-record"

const MAX_WAITING = 100

/** The team's side of forwarding. */
export interface Interface {
  readonly take: (batch: Team.Batch) => Effect.Effect<Team.Receipt, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Intake") {}

type Rejected = Team.Receipt["rejected"]

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const journal = yield* Journal.Service
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const handovers = yield* Handovers.Service
    const dispatch = yield* Dispatch.Service
    const calls = yield* Calls.Service
    const eraser = yield* Eraser.Service

    /** The session, if the caller may speak for it. */
    const own = Effect.fnUntraced(function* (ref: Session.Ref) {
      const member = yield* members.find(Member.keyOf(ref))
      return member && Caller.mayChange(yield* Caller.Current, member) ? member : undefined
    })

    /** Halves a batch until what conflicts stands alone, so that it holds nothing else up. */
    function admit(events: readonly Event.Info[]): Effect.Effect<Rejected, Errors.Store> {
      // Whatever follows a live session, such as the guard, has run on its own machine.
      const whole = Effect.as(journal.admit(events, { resume: false }), [] as Rejected)
      return Effect.catchTag(whole, "Core.Conflict", (error): Effect.Effect<Rejected, Errors.Store> => {
        if (events.length === 1) return Effect.succeed([{ id: events[0]!.id, reason: error.message }])
        const halves = [events.slice(0, events.length >> 1), events.slice(events.length >> 1)]
        return Effect.map(Effect.forEach(halves, admit), (rejected) => rejected.flat())
      })
    }

    const close = Effect.fnUntraced(function* (closed: Team.Batch["closed"][number], machine: string) {
      const key = Member.keyOf(closed)
      const root = (yield* members.lock([key])).get(key)
      if (root?.machine !== machine || root.due_at === null) return
      if (Caller.mayChange(yield* Caller.Current, root)) yield* handovers.close(root, closed.reason)
    }, sql.withTransaction)

    const record = Effect.fnUntraced(function* (call: Team.Call) {
      if (call.purpose === CallRecord.FOR_TEAM)
        return yield* Effect.catchTag(dispatch.finish(CallRecord.toResult(call)), "Core.NotFound", () => Effect.void)
      const member = yield* own(call)
      if (!member) return
      yield* calls.exclusively(
        Effect.flatMap(calls.find(call.id), (known) =>
          known ? Effect.void : calls.insert(CallRecord.toRow(call, member)),
        ),
      )
    })

    const forget = Effect.fnUntraced(function* (ref: Session.Ref) {
      if (!(yield* own(ref))) return
      yield* Effect.catchTag(eraser.forget(ref), ["Core.Invalid", "Core.NotFound", "Core.Conflict"], () => Effect.void)
    })

    const outlook = Effect.fnUntraced(function* (owner: string, machine: string, now: number) {
      // Jobs first: one that ends in between has queued its call by the second look.
      const learning = yield* sql<Team.Receipt["learning"][number]>`SELECT DISTINCT host, directory
        FROM job JOIN session ON session.key = job.root
        WHERE attempts <= 1 AND owner = ${owner} AND machine = ${machine} LIMIT ${MAX_WAITING}`
      // A call is for its session's machine while that is there, and then for any machine of the same owner.
      const waiting = yield* sql<Team.Receipt["waiting"][number]>`
        SELECT call.id, call.host, call.directory, call.session_id AS session, call.source
        FROM side_call AS call JOIN session ON session.key = call.session
        LEFT JOIN machine ON machine.owner = session.owner AND machine.id = session.machine
        WHERE ended_at IS NULL AND state = 'queued' AND call.owner = ${owner} AND not_before <= ${now} AND deadline > ${now}
          AND (session.machine = ${machine} OR COALESCE(heard_at, 0) < ${now - Presence.ABSENT_AFTER_MS})
        ORDER BY call.seq DESC LIMIT ${MAX_WAITING}`
      return { learning, waiting }
    })

    const store = Effect.fnUntraced(function* (batch: Team.Batch, owner: string, now: number) {
      const { machine, after = 0 } = batch
      const note = (behind: boolean, through: number) =>
        Presence.note(sql, { owner, id: machine, heard_at: now, behind: Number(behind), through })
      const reached = (yield* Presence.find(sql, owner, machine))?.through ?? 0
      if (batch.more || reached < after) yield* note(true, reached)
      if (reached < after) return { rejected: [], waiting: [], learning: [], lacks_after: reached }
      yield* Effect.forEach(batch.forgotten, forget)
      const rejected = yield* admit(batch.events)
      yield* note(batch.more, batch.through ?? 0)
      yield* Effect.forEach(batch.closed, (closed) => close(closed, machine))
      yield* Effect.forEach(batch.calls, record)
      for (const saving of batch.savings) if (yield* own(saving)) yield* SavingRecord.store(sql, saving)
      return { rejected, ...(yield* outlook(owner, machine, now)) }
    })

    const take: Interface["take"] = Effect.fn("Intake.take")(function* (batch) {
      const caller = yield* Caller.Current
      const now = yield* Clock.currentTimeMillis
      const places = new Map(
        batch.places.map((place) => [
          Member.keyOf(place),
          {
            ...place,
            project: PathProject.ofMachine(batch.machine, place.project),
            settings: settings.known(place.settings),
          },
        ]),
      )
      const owner = Caller.nameOf(caller)
      const from = { machine: batch.machine, lagMs: Lag.of(batch, now), places }
      const receipt = yield* Effect.provideService(store(batch, owner, now), Caller.Current, { ...caller, owner, from })
      return { ...receipt, lag_ms: from.lagMs }
    })

    return Service.of({ take })
  }),
)
