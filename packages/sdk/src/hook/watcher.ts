export * as Watcher from "./watcher"
import { rmSync, statSync } from "node:fs"
import { Background } from "@tenure/core/effect/background"
import type { Errors } from "@tenure/core/errors"
import { Timer } from "@tenure/core/handover/timer"
import { Journal } from "@tenure/core/journal/journal"
import { Eraser } from "@tenure/core/retention/eraser"
import { Member } from "@tenure/core/session/member"
import { Members } from "@tenure/core/session/members"
import { Exchange } from "@tenure/hosts/hook/exchange"
import { Watch } from "@tenure/hosts/hook/watch"
import { Hosts } from "@tenure/hosts/hosts"
import { Transcript } from "@tenure/hosts/transcript/transcript"
import type { Event } from "@tenure/schema/event"
import { Array, Clock, Context, Effect, Layer, Semaphore, Stream } from "effect"
import { Valid } from "./valid"

const POLL_MS = 1000
/** After this long without a hook or a new line, a transcript is read only before a hand-over. */
const WARM_MS = 30 * 60_000
const WARM_AFTER_END_MS = 10_000
const KEPT_MS = 30 * 24 * 3_600_000
/** Hooks of other sessions get their turn between two slices of a long backlog. */
const SLICE_EVENTS = 50
const RECENT_EVENTS = 16

/** Follows the transcripts that hooks name, for the usage and for whatever no hook reported. */
export interface Interface {
  /** Changes what is known of a session, given as `Watch.begin` makes it, and follows it from now on. */
  readonly update: (session: Watch.Info, change: (known: Watch.Info) => Watch.Info) => Effect.Effect<Watch.Info>
  /** Waits until all that the session's transcripts hold now is stored. */
  readonly catchUp: (session: Watch.Info) => Effect.Effect<void>
  /** Stores the events of a hook, and returns them. Of one that the transcript has just given, that version stays. */
  readonly admit: (
    events: readonly Event.Info[],
  ) => Effect.Effect<readonly Event.Info[], Errors.Conflict | Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Watcher") {}

interface Slot {
  watch: Watch.Info
  saved: Watch.Info | undefined
  heardAt: number
  /** The last events of its transcripts. */
  recent?: readonly Event.Info[]
  /** Of each file when it was last read, since a torn last line keeps the cursor short of its size. */
  readonly sizes: Map<string, number>
  /** One reader at a time. */
  readonly turn: Semaphore.Semaphore
}

const newSlot = (watch: Watch.Info, saved: Watch.Info | undefined, heardAt: number): Slot => ({
  watch,
  saved,
  heardAt,
  sizes: new Map(),
  turn: Semaphore.makeUnsafe(1),
})

const make = Effect.fnUntraced(function* (home: string) {
  const journal = yield* Journal.Service
  const members = yield* Members.Service
  const timer = yield* Timer.Service
  const eraser = yield* Eraser.Service
  const slots = new Map<string, Slot>()

  function open(session: Watch.Info, now: number): Slot | undefined {
    const key = Watch.keyOf(session)
    const saved = slots.has(key) ? undefined : Watch.load(Watch.path(home, session))
    if (saved) slots.set(key, newSlot(saved, saved, now))
    return slots.get(key)
  }

  function save(slot: Slot): void {
    if (!Bun.deepEquals(slot.watch, slot.saved)) Watch.save(home, slot.watch)
    slot.saved = slot.watch
  }

  const store = Effect.fnUntraced(function* (slot: Slot, path: string, { events, cursor }: Transcript.Batch) {
    const { pid, settings } = slot.watch
    const valid = events.filter((event) => !Valid.eventFault(event)).map((event) => ({ ...event, pid, settings }))
    for (const [index, slice] of Array.chunksOf(valid, SLICE_EVENTS).entries()) {
      if (index > 0) yield* Effect.promise(() => new Promise(setImmediate))
      yield* journal.admit(slice, { reread: true })
    }
    slot.recent = [...(slot.recent ?? []), ...valid].slice(-RECENT_EVENTS)
    slot.watch = { ...slot.watch, transcripts: { ...slot.watch.transcripts, [path]: cursor } }
    slot.heardAt = yield* Clock.currentTimeMillis
  })

  const readFile = Effect.fnUntraced(function* (slot: Slot, format: Transcript.Format, path: string) {
    const cursor = slot.watch.transcripts[path] ?? undefined
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile() || stats.size === (slot.sizes.get(path) ?? cursor?.offset)) return
    const batches = Stream.fromAsyncIterable(Transcript.read(format, path, { cursor }), (cause) => ({ cause }))
    const stored = Stream.runForEach(batches, (batch) => store(slot, path, batch))
    // A file that cannot be read is tried again once it changes; a store that fails, at the next poll.
    yield* Effect.catch(stored, (error) =>
      "_tag" in error ? Effect.fail(error) : Effect.logWarning(`${path} cannot be read: ${String(error.cause)}`),
    )
    slot.sizes.set(path, stats.size)
  })

  const readAll = Effect.fnUntraced(function* (slot: Slot) {
    const format = Hosts.find(slot.watch.host)?.transcript
    if (!format) return
    const children = Object.keys(slot.watch.transcripts).flatMap((path) => format.children?.(path) ?? [])
    slot.watch = Watch.withTranscripts(slot.watch, children)
    for (const path of Object.keys(slot.watch.transcripts)) yield* readFile(slot, format, path)
  })

  const read = (slot: Slot | undefined): Effect.Effect<void> =>
    slot ? slot.turn.withPermit(Background.survive("Reading a transcript", readAll(slot), undefined)) : Effect.void

  const update: Interface["update"] = (session, change) =>
    Effect.map(Clock.currentTimeMillis, (now) => {
      const slot = open(session, now) ?? newSlot(session, undefined, now)
      slots.set(Watch.keyOf(session), slot)
      slot.watch = change(slot.watch)
      slot.heardAt = now
      if (!slot.saved) save(slot)
      return slot.watch
    })

  const catchUp: Interface["catchUp"] = (session) =>
    Effect.flatMap(Clock.currentTimeMillis, (now) => read(open(session, now)))

  /** Nothing for a session that was opened and closed unused. */
  const ending = Effect.fnUntraced(function* (end: Event.Of<"end">, alone: boolean) {
    if (alone && !(yield* members.find(Member.keyOf(end)))) return []
    if (end.parent !== undefined) return [end]
    const { transcripts } = yield* update(Watch.begin(end.host, end), (known) => ({ ...known, ended: true }))
    const state = Object.values(transcripts)[0]?.state
    const headless = end.reason === "exit" && state && Hosts.find(end.host)?.transcript?.headless?.(state)
    return [{ ...end, reason: headless ? ("run" as const) : end.reason, if_live: true }]
  })

  const admit: Interface["admit"] = Effect.fn("Watcher.admit")(function* (events) {
    const ready: Event.Info[] = []
    for (const event of events)
      ready.push(...(event.type === "end" ? yield* ending(event, ready.length === 0) : [event]))
    const recent = (events[0] && slots.get(Watch.keyOf(Watch.begin(events[0].host, events[0])))?.recent) ?? []
    const stored = new Map(recent.map((event) => [event.id, event]))
    yield* journal.admit(
      ready.filter(({ id }) => !stored.has(id)),
      { reread: true },
    )
    return ready.map((event) => stored.get(event.id) ?? event)
  })

  /** Hooks hardly wait for a service that missed a deadline, until it shows this sign of life. */
  const clearMiss = Effect.ignore(Effect.try(() => rmSync(Exchange.missPath(home), { force: true })))

  const poll = Effect.gen(function* () {
    yield* clearMiss
    for (const [key, slot] of slots) {
      yield* read(slot)
      // It may have been forgotten in the meantime.
      if (slots.has(key)) save(slot)
      const quietMs = (yield* Clock.currentTimeMillis) - slot.heardAt
      if (quietMs > (slot.watch.ended ? WARM_AFTER_END_MS : WARM_MS)) slots.delete(key)
    }
  })

  /** Sessions went on while no service ran. */
  const resume = Effect.gen(function* () {
    const now = yield* Clock.currentTimeMillis
    for (const file of Watch.files(home)) {
      const expired = now - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEPT_MS
      const watch = expired ? undefined : Watch.load(file)
      if (expired) rmSync(file, { force: true })
      if (watch && !watch.ended) open(watch, now - WARM_MS)
      yield* Effect.yieldNow
    }
  })

  yield* clearMiss
  timer.beforeClose((root) => catchUp(Watch.begin(root.host, { session: root.id })))
  eraser.after((erased) =>
    Effect.sync(() => {
      for (const { key, host, id } of erased.members) {
        slots.delete(key)
        rmSync(Watch.path(home, Watch.begin(host, { session: id })), { force: true })
      }
    }),
  )
  yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(() => slots.forEach(save))))
  const follow = Effect.andThen(
    Background.survive("Finding transcripts", resume, undefined),
    Background.every("Following transcripts", POLL_MS, poll),
  )
  yield* Effect.forkIn(follow, yield* Effect.scope)
  return Service.of({ update, catchUp, admit })
})

export const layer = (
  home: string,
): Layer.Layer<Service, never, Journal.Service | Members.Service | Timer.Service | Eraser.Service> =>
  Layer.effect(Service, make(home))
