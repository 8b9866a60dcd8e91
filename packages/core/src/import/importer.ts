export * as Importer from "./importer"
import { Event } from "@tenure/schema/event"
import type { History } from "@tenure/schema/history"
import { Clock, Context, Effect, Layer, Option, Schema } from "effect"
import { enable } from "effect/schema/SchemaJITCompiler"
import { SqlClient } from "effect/sql/SqlClient"
import { Heap } from "../effect/heap"
import type { Errors } from "../errors"
import { Handovers } from "../handover/handovers"
import { Jobs } from "../job/jobs"
import { Journal } from "../journal/journal"
import { Projection } from "../journal/projection"
import { Requests } from "../ledger/requests"
import { Price } from "../price/price"
import { Projects } from "../project/projects"
import { Tombstones } from "../retention/tombstones"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Sql } from "../store/sql"
import { Marks } from "./marks"

/** Takes in what was read from the hosts' stored history. A batch and its marks are stored together or not at all. */
export interface Interface {
  readonly marks: Effect.Effect<History.Mark[], Errors.Store>
  readonly add: (batch: History.Batch) => Effect.Effect<History.Receipt, Errors.Conflict | Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Importer") {}

/** The memory that a batch passes through, with its learners. */
const BATCH_BYTES = { usage: 10e6, all: 50e6 }

type Step = Event.Of<"step.end">

// Nearly all are steps, and interpreted, the check of one would take longer than storing it.
const Step = Schema.toType(Event.Info.members.find((member) => member.fields.type.literal === "step.end")!)
enable(Step.ast)
const [decodeStep, decodeAny] = [Schema.decodeUnknownOption(Step), Schema.decodeUnknownOption(Event.Info)]
const decode = (event: unknown): Event.Info | undefined =>
  Option.getOrUndefined(decodeStep(event)) ?? Option.getOrUndefined(decodeAny(event))

/** The steps that tell a session's start, its end and its latest model. */
function outline(steps: readonly Step[], timeOf: (step: Step) => number): Step[] {
  const sorted = steps.toSorted((left, right) => timeOf(left) - timeOf(right))
  return [sorted[0], sorted.findLast(isAgents), sorted.at(-1)].filter((step) => step !== undefined)
}

const isAgents = ({ purpose = "agent", model }: Step): boolean => purpose === "agent" && model !== undefined
const asUpdate = (step: Step): Event.Info => ({
  ...step,
  type: "update",
  model: isAgents(step) ? step.model : undefined,
})

const parentOf = ({ host, parent }: Event.Info): string | undefined => parent && Member.keyOf({ host, session: parent })
function keysOf(events: readonly Event.Info[]): string[] {
  const firsts = events.filter(({ host, session, parent }, index) => {
    const earlier = events[index - 1]
    return session !== earlier?.session || host !== earlier.host || parent !== earlier.parent
  })
  return [...new Set(firsts.flatMap((event) => [Member.keyOf(event), parentOf(event) ?? Member.keyOf(event)]))]
}
const actionsOf = ({ turns, calls }: Member.Info): number => turns + calls
const tokensOf = (member: Member.Info | undefined): number | undefined =>
  member && Price.contextOf(member) + member.output

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const projects = yield* Projects.Service
    const settings = yield* Settings.Service
    const jobs = yield* Jobs.Service
    const journal = yield* Journal.Service
    const handovers = yield* Handovers.Service
    const tombstones = yield* Tombstones.Service
    const project = yield* Projection.make

    /** Requests go straight into the ledger: as events they would take most of an import's time, and soon be dropped. */
    const book = Effect.fnUntraced(function* (
      known: Map<string, Member.Info>,
      events: readonly Step[],
      projectIds: ReadonlyMap<string, string>,
      isLive: (event: Event.Info) => boolean,
    ) {
      const before = new Map(known)
      const now = yield* Clock.currentTimeMillis
      const timeOf = ({ at = now }: Step): number => Math.floor(Math.min(at, now))
      const sessions = [...Map.groupBy(events, Member.keyOf)]
      const updates = sessions.flatMap(([session, steps]) =>
        outline(steps, timeOf).map((step) => ({ event: asUpdate(step), session, at: timeOf(step), digest: "" })),
      )
      yield* project(known, updates, projectIds, now, "closed")
      const requests: Requests.Row[] = []
      for (const [key, steps] of sessions) {
        const member = known.get(key)!
        const own = (yield* settings.values(member)).get(General.prices)
        for (const step of steps) requests.push(Requests.price(step, timeOf(step), member, own))
      }
      const changed = new Set((yield* Requests.charge(sql, known, requests)).map(({ key }) => key))
      for (const [key, steps] of sessions) {
        const member = known.get(key)!
        // A transcript that was only moved is read again, and adds nothing.
        if (member.unread || isLive(steps[0]!) || tokensOf(member) === tokensOf(before.get(key))) continue
        known.set(key, { ...member, unread: 1 })
        changed.add(key)
      }
      yield* members.save(Array.from(changed, (key) => known.get(key)!))
    })

    /** A session that was seen live has its prompts and calls already, under IDs that its history may not share. */
    const seenLive = Effect.fnUntraced(function* (known: ReadonlyMap<string, Member.Info>) {
      const rows = yield* Sql.inChunks(
        known.keys(),
        (chunk) =>
          sql<{
            session: string
            actions: number
          }>`SELECT session, actions FROM import_detail WHERE ${sql.in("session", chunk)}`,
      )
      const imported = new Map(rows.map(({ session, actions }) => [session, actions]))
      const live = (member: Member.Info): boolean =>
        known.get(member.root)?.due_at !== null || actionsOf(member) > (imported.get(member.key) ?? 0)
      return new Set(
        known
          .values()
          .filter(live)
          .map(({ key }) => key),
      )
    })

    /** Stored and closed in one transaction, so that neither the guard nor the timer takes the session for a live one. */
    const handOver = Effect.fnUntraced(function* (events: readonly Event.Info[], sideCalls: boolean) {
      yield* journal.admit(events, { resume: false, reread: true })
      const known = yield* members.lock(keysOf(events))
      const open = [...known.values()].filter((member) => member.due_at !== null)
      for (const root of open) yield* handovers.close(root, sideCalls ? "manual" : "imported")
      const rows = [...new Set(events.map(Member.keyOf))]
        .flatMap((key) => known.get(key) ?? [])
        .map((member) => ({ session: member.key, actions: actionsOf(member) }))
      yield* Sql.inChunks(
        rows,
        (chunk) =>
          sql`INSERT INTO import_detail ${sql.insert(chunk)} ON CONFLICT (session) DO UPDATE SET actions = excluded.actions`,
      )
      yield* Sql.inChunks(
        rows.map(({ session }) => session),
        (keys) => sql`UPDATE session SET unread = 0 WHERE ${sql.in("key", keys)}`,
      )
    })

    const store = Effect.fnUntraced(function* (
      batch: History.Batch,
      events: readonly Event.Info[],
      projectIds: ReadonlyMap<string, string>,
      marked: readonly Marks.Owned[],
    ) {
      const known = yield* members.lock(keysOf(events))
      const before = new Set(known.keys())
      const live = yield* seenLive(known)
      const isLive = (event: Event.Info): boolean => live.has(Member.keyOf(event)) || live.has(parentOf(event) ?? "")
      const detailed = (event: Event.Info): boolean => batch.detail === "all" && !isLive(event)
      yield* book(
        known,
        events.filter((event): event is Step => event.type === "step.end" && !detailed(event)),
        projectIds,
        isLive,
      )
      if (batch.detail === "all")
        yield* handOver(
          events.filter((event) => event.type !== "end" && detailed(event)),
          batch.side_calls ?? false,
        )
      yield* Marks.save(sql, marked)
      return known
        .values()
        .filter((member) => member.parent === null && !before.has(member.key))
        .toArray().length
    }, sql.withTransaction)

    const add: Interface["add"] = Effect.fn("Importer.add")(function* (batch) {
      yield* Heap.makeRoom(BATCH_BYTES[batch.detail])
      const parts = batch.parts.map(({ mark, events }) => ({
        mark,
        events: events.map(decode).filter((event) => event !== undefined),
      }))
      const valid = parts.flatMap(({ events }) => events)
      const identify = (directory: string) => Effect.map(projects.of(directory), ({ id }) => [directory, id] as const)
      const projectIds = new Map(
        yield* Effect.forEach(new Set(valid.map(({ directory }) => directory)), identify, { concurrency: 4 }),
      )
      // History is the past, so an event with no time, or one from a clock that ran ahead, is not taken to be new.
      const now = yield* Clock.currentTimeMillis
      const pastTime = ({ at = 0 }: Event.Info): number => (at > now ? 0 : at)
      const kept = (event: Event.Info): boolean =>
        !tombstones.covers(pastTime(event), Member.keyOf(event), parentOf(event), projectIds.get(event.directory))
      const marked = parts.map(({ mark, events }) => {
        const last = events.findLast(kept)
        return { mark, session: last && Member.keyOf(last) }
      })
      const sessions = yield* store(batch, valid.filter(kept), projectIds, marked)
      // Whoever imports goes on to look at what was learnt.
      if (batch.detail === "all") yield* jobs.drain
      return { sessions, skipped: batch.parts.reduce((sum, part) => sum + part.events.length, 0) - valid.length }
    })

    return Service.of({ marks: Marks.list(sql), add })
  }),
)
