export * as Auditor from "./auditor"
import { Offer } from "@tenure/rules/offer"
import type { Tool } from "@tenure/schema/tool"
import { Effect, Layer, Stream } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Usage } from "../context/tools/usage"
import { Handovers } from "../handover/handovers"
import { Entries } from "../journal/entries"
import { Requests } from "../ledger/requests"
import { Tallies } from "../ledger/tallies"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Sql } from "../store/sql"
import { Audit } from "./audit"
import { Sighting } from "./sighting"

const NAME = "audit"

interface Reading {
  readonly watch: ReturnType<typeof Sighting.watcher>
  readonly calls: Sighting.Info[]
  /** The keys of its requests. */
  readonly keys: Set<string>
}

/** What is kept of a session between its hand-overs. */
interface State {
  readonly carried: Audit.Carried
  readonly called: readonly string[]
}

/** Looks through each hand-over for waste, while its events are still there. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const handovers = yield* Handovers.Service

    const read = Effect.fnUntraced(function* (handover: number) {
      const sessions = new Map<string, Reading>()
      yield* Stream.runForEach(
        Entries.ofHandover(sql, handover),
        Effect.fnUntraced(function* ({ session, at, event }) {
          // What trimming saves in a live session is booked as it happens.
          const trims =
            !sessions.has(session) &&
            (yield* sql`SELECT 1 AS found FROM import_detail WHERE session = ${session}`).length > 0
          const reading = sessions.get(session) ?? { watch: Sighting.watcher(trims), calls: [], keys: new Set() }
          sessions.set(session, reading)
          if (event.type === "step.end") reading.keys.add(event.request ?? event.id)
          const call = reading.watch(event, at)
          if (!call) return
          reading.calls.push(call)
          yield* Effect.yieldNow
        }),
      )
      return sessions
    })

    /** Notes the failures, and returns those that the project had met before. */
    const remember = Effect.fnUntraced(function* (project: string, session: string, calls: readonly Sighting.Info[]) {
      const signatures = new Set(calls.flatMap(({ failure }) => failure ?? []))
      const added = yield* Sql.inChunks(
        [...signatures].sort().map((signature) => ({ project, signature, session })),
        (chunk) =>
          sql<{
            signature: string
          }>`INSERT INTO known_failure ${sql.insert(chunk)} ON CONFLICT DO NOTHING RETURNING signature`,
      )
      return signatures.difference(new Set(added.map(({ signature }) => signature)))
    })

    const unusedTools = Effect.fnUntraced(function* (session: string, called: readonly string[]) {
      const [row] = yield* sql<{ offers: string }>`SELECT offers FROM context_session WHERE session = ${session}`
      const offers: Tool.Offer[] = JSON.parse(row?.offers ?? "[]")
      return offers.filter(
        ({ name, via = name }) =>
          !Usage.isEssential(name) && !called.some((tool) => Offer.covers(name, tool) || tool === via),
      )
    })

    const audit = Effect.fnUntraced(function* (session: string, { calls, keys }: Reading) {
      const member = yield* members.find(session)
      if (!member) return
      const [checkpoint] = yield* sql<{
        state: string
      }>`SELECT state FROM checkpoint WHERE session = ${session} AND name = ${NAME}`
      const before: State = checkpoint ? JSON.parse(checkpoint.state) : { carried: Audit.empty, called: [] }
      const called = [...new Set([...before.called, ...calls.map(({ tool }) => tool)])]
      const { tallies, carried } = Audit.of(before.carried, {
        requests: (yield* Requests.of(sql, [session])).filter(({ key }) => keys.has(key)),
        calls: calls.sort((left, right) => left.at - right.at),
        knownFailures: yield* remember(member.project, session, calls),
        unusedTools: yield* unusedTools(session, called),
        own: (yield* settings.values(member)).get(General.prices),
      })
      yield* Tallies.add(sql, tallies)
      const state = JSON.stringify({ carried, called } satisfies State)
      yield* sql`INSERT INTO checkpoint ${sql.insert({ session, name: NAME, seq: 0, state })}
        ON CONFLICT (session, name) DO UPDATE SET state = excluded.state`
    })

    handovers.learn(NAME, (handover, commit) =>
      Effect.flatMap(read(handover.id), (sessions) =>
        commit(Effect.forEach(sessions, ([session, reading]) => audit(session, reading))),
      ),
    )
  }),
)
