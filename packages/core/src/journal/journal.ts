export * as Journal from "./journal"
import type { Event } from "@tenure/schema/event"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"
import { Handovers } from "../handover/handovers"
import { Projects } from "../project/projects"
import { Dropped } from "../retention/dropped"
import { Tombstones } from "../retention/tombstones"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import { Sql } from "../store/sql"
import { Caller } from "../team/caller"
import { PathProject } from "../team/path-project"
import { Arrival } from "./arrival"
import { Projection } from "./projection"

export interface Options {
  /** `false` stores without waking any listener. */
  readonly resume?: boolean
  /** A known ID counts as a retry whatever it holds: for events that Tenure itself reads from a transcript. */
  readonly reread?: boolean
}

export interface Interface {
  /** Stores all of the events or none. An `end` hands its session over in the same transaction. */
  readonly admit: (
    events: readonly Event.Info[],
    options?: Options,
  ) => Effect.Effect<Event.Receipt, Errors.Conflict | Errors.Store>
  /** Told of new events once they are stored. The hook waits for it, so it should only wake something. */
  readonly listen: (listener: (arrivals: readonly Arrival.Info[]) => Effect.Effect<void>) => void
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Journal") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const projects = yield* Projects.Service
    const handovers = yield* Handovers.Service
    const tombstones = yield* Tombstones.Service
    const project = yield* Projection.make
    const listeners: Parameters<Interface["listen"]>[0][] = []

    const withoutRetries = Effect.fnUntraced(function* (arrivals: readonly Arrival.Info[], reread: boolean) {
      const stored = yield* Sql.inChunks(
        arrivals.map(({ event }) => event.id),
        (ids) => sql<{ id: string; digest: string }>`SELECT id, digest FROM event WHERE ${sql.in("id", ids)}`,
      )
      const digests = new Map(stored.map((row) => [row.id, row.digest]))
      const fresh: Arrival.Info[] = []
      for (const arrival of arrivals) {
        const { id } = arrival.event
        const known = digests.get(id)
        if (known === undefined) fresh.push(arrival)
        else if (known !== arrival.digest && !reread) {
          return yield* new Errors.Conflict({
            message: `The event ID "${id}" is taken by an event with other content. Nothing was stored.`,
          })
        }
        digests.set(id, arrival.digest)
      }
      return fresh
    })

    /** Only a new session needs its project, and finding one runs git, which no transaction should wait for. */
    const projectsOf = Effect.fnUntraced(function* (arrivals: readonly Arrival.Info[], keys: readonly string[]) {
      const { owner, from } = yield* Caller.Current
      // Another machine's directory is not there for git to look at.
      if (owner !== null)
        return new Map(
          arrivals.map(({ event, session }) => [
            event.directory,
            from?.places.get(session)?.project ?? PathProject.ofToken(owner, event.directory),
          ]),
        )
      const rows = yield* Sql.inChunks(
        keys,
        (chunk) =>
          sql<{ key: string; project: string }>`SELECT key, project FROM session WHERE ${sql.in("key", chunk)}`,
      )
      const pinned = new Map(rows.map((row) => [row.key, row.project]))
      const byDirectory = new Map(arrivals.map(({ event, session }) => [event.directory, pinned.get(session) ?? ""]))
      const unknown = new Set(
        arrivals.filter(({ session }) => !pinned.has(session)).map(({ event }) => event.directory),
      )
      const identify = (directory: string) =>
        Effect.map(projects.of(directory), ({ id }) => byDirectory.set(directory, id))
      yield* Effect.forEach(unknown, identify, { concurrency: 4, discard: true })
      return byDirectory
    })

    const store = Effect.fnUntraced(function* (
      arrivals: readonly Arrival.Info[],
      keys: readonly string[],
      projectIds: ReadonlyMap<string, string>,
      now: number,
      reread: boolean,
    ) {
      const known = yield* members.lock(keys)
      const caller = yield* Caller.Current
      const foreign = known.values().find((member) => !Caller.mayChange(caller, member))
      if (foreign)
        return yield* new Errors.Conflict({
          message: `The session "${foreign.id}" belongs to another token. Nothing was stored.`,
        })
      // A spool or a transcript may still hold what the user has had forgotten.
      const forgotten = (arrival: Arrival.Info): boolean =>
        tombstones.covers(
          arrival.at,
          arrival.session,
          Arrival.parentOf(arrival),
          projectIds.get(arrival.event.directory),
        )
      const kept = arrivals.filter((arrival) => !forgotten(arrival))
      const fresh = yield* withoutRetries(reread ? yield* Dropped.without(sql, kept, now) : kept, reread)
      const isLive = ({ session }: Arrival.Info): boolean =>
        known.has(session) && known.get(known.get(session)!.root)!.due_at !== null
      const stored: Arrival.Info[][] = []
      for (const segment of Arrival.segments(fresh)) {
        if (Arrival.needsLiveSession(segment[0]!) && !isLive(segment[0]!)) continue
        stored.push(segment)
        const rows = segment.map(({ event, session, at, digest }) => ({
          id: event.id,
          session,
          at,
          digest,
          body: JSON.stringify(event),
        }))
        yield* Sql.inChunks(rows, (chunk) => sql`INSERT INTO event ${sql.insert(chunk)}`)
        yield* project(known, segment, projectIds, now)
        const { event, session } = segment.at(-1)!
        const member = known.get(session)!
        if (event.type !== "end" || member.parent !== null) continue
        yield* handovers.close(member, event.reason)
        for (const closed of yield* members.families([session])) known.set(closed.key, closed)
      }
      return stored.flat()
    }, sql.withTransaction)

    const admit: Interface["admit"] = Effect.fn("Journal.admit")(function* (
      events,
      { resume = true, reread = false } = {},
    ) {
      if (events.length === 0) return { stored: 0, repeated: 0 }
      const now = yield* Clock.currentTimeMillis
      const { from } = yield* Caller.Current
      const arrivals = events.map((event) => Arrival.make(event, now, settings.known, from?.lagMs))
      const keys = [
        ...new Set(arrivals.flatMap((arrival) => [arrival.session, Arrival.parentOf(arrival) ?? arrival.session])),
      ]
      const fresh = yield* Sql.retryRaces(sql, store(arrivals, keys, yield* projectsOf(arrivals, keys), now, reread))
      if (resume && fresh.length > 0) yield* Effect.forEach(listeners, (listener) => listener(fresh), { discard: true })
      return { stored: fresh.length, repeated: events.length - fresh.length }
      // A caller that gives up waiting must not leave stored events without their wake.
    }, Effect.uninterruptible)

    return Service.of({ admit, listen: (listener) => void listeners.push(listener) })
  }),
)
