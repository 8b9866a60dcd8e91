export * as Backlog from "./backlog"
import { Event } from "@tenure/schema/event"
import type { Field } from "@tenure/schema/field"
import { Session } from "@tenure/schema/session"
import { Team } from "@tenure/schema/team"
import { Effect, Predicate, Result, Schema } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Stale } from "../ledger/stale"
import { Projects } from "../project/projects"
import { Eraser } from "../retention/eraser"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import type { Call } from "../side-call/call"
import { Sql } from "../store/sql"
import { CallRecord } from "./call-record"
import { SavingRecord } from "./saving-record"

const MAX_EVENTS = 250
/** Under the 1 MB at which proxies commonly stop, unless the text is mostly not ASCII. */
const MAX_CHARS = 500_000
const MAX_HANDOVERS = 200
const MAX_CALLS = 20
const MAX_ERASURES = 20

interface Cursor {
  readonly event: number
  readonly handover: number
}

/** One batch for the team, and how far the machine has come once the team has it. */
export interface Page {
  readonly batch: Omit<Team.Batch, "machine">
  /** Events that the team's API would refuse, and with them all that follow. */
  readonly unfit: Team.Receipt["rejected"]
  readonly cursor: Cursor
  readonly calls: readonly string[]
  readonly savings: readonly Team.Saved[]
  readonly forgotten: readonly Session.Ref[]
  /** Whether it holds nothing that the team has not been told. */
  readonly empty: boolean
  /** Whether something had to be left for the next page. */
  readonly full: boolean
}

const decode = Schema.decodeUnknownResult(Schema.fromJsonString(Event.Info))
const isPlace = Schema.is(Team.Place)
const isSaved = Schema.is(Team.Saved)
const isCall = Schema.is(Team.Call)
const isRef = (ref: Session.Ref): boolean => Schema.is(Session.Ref)(ref)

/** What a machine has yet to tell its team. Its store is SQLite, where rows appear in the order of their IDs. */
export const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const members = yield* Members.Service
  const projects = yield* Projects.Service
  const settings = yield* Settings.Service
  const eraser = yield* Eraser.Service

  eraser.before((erased) =>
    Sql.inChunks(
      erased.members.filter(({ parent }) => parent === null).map(({ host, id }) => ({ host, id })),
      (chunk) => sql`INSERT INTO unforwarded_erasure ${sql.insert(chunk)} ON CONFLICT (host, id) DO NOTHING`,
    ),
  )

  /** What came before the machine joined stays on it. */
  const begin = Effect.gen(function* () {
    if ((yield* sql`SELECT event FROM forwarded`).length > 0) return
    yield* sql`INSERT INTO forwarded (event, handover)
      SELECT (SELECT COALESCE(MAX(seq), 0) FROM event), (SELECT COALESCE(MAX(id), 0) FROM handover)`
    yield* sql`UPDATE side_call SET forwarded = 1 WHERE sent_at IS NOT NULL`
    yield* sql`UPDATE context_saving SET forwarded = 1`
  }).pipe(sql.withTransaction)

  /** Names who is told, and as whom. What went to another peer is never sent again to this one. */
  const address = (peer: string) =>
    sql`UPDATE forwarded SET peer = ${peer}, began = event WHERE COALESCE(peer, '') <> ${peer}`

  /** Goes back to what a team has lost. Side calls and savings go again from the time of the first such event. */
  const rewind = Effect.fnUntraced(function* (to: number) {
    yield* sql`UPDATE forwarded SET event = MAX(began, ${to})`
    const since = sql`(SELECT MIN(at) FROM event WHERE seq > (SELECT event FROM forwarded))`
    const told = sql`session IN (SELECT session FROM event WHERE seq > (SELECT event FROM forwarded))`
    yield* sql`UPDATE side_call SET forwarded = NULL WHERE ${told} AND sent_at >= ${since}`
    yield* sql`UPDATE context_saving SET forwarded = NULL WHERE ${told} AND at > ${since} - ${Stale.SLOT_MS}`
  }, sql.withTransaction)

  const placeOf = Effect.fnUntraced(function* (member: Member.Info) {
    const chosen = (yield* settings.list(member)).filter(({ source, value }) => source !== "default" && value !== null)
    const texts = chosen.map(({ key, value }) => [key, Predicate.isString(value) ? value : JSON.stringify(value)])
    return {
      ...Member.refOf(member),
      project: member.project,
      checkout: (yield* projects.of(member.directory)).root,
      settings: Object.fromEntries(texts) as Field.Environment,
    }
  })

  const read = Effect.gen(function* () {
    const from = (yield* sql<Cursor & { began: number }>`SELECT event, handover, began FROM forwarded`)[0]!
    const forgotten = yield* sql<Session.Ref>`SELECT host, id AS session FROM unforwarded_erasure LIMIT ${MAX_ERASURES}`
    // Imported history stays on the machine, like all else from before it joined.
    const found = yield* sql<{ seq: number; id: string; body: string; end_reason: string | null }>`
      SELECT seq, id, body, (
        SELECT end_reason FROM stretch JOIN handover ON handover.id = stretch.handover
        WHERE stretch.session = event.session AND after_seq < event.seq AND through_seq >= event.seq
      ) AS end_reason FROM event WHERE seq > ${from.event} ORDER BY seq LIMIT ${MAX_EVENTS + 1}`
    let chars = 0
    const rows = found.filter(
      ({ body }, index) => ((chars += body.length) <= MAX_CHARS && index < MAX_EVENTS) || index === 0,
    )
    // An end or a side call makes sense to the team only after the events that led to it.
    if (rows.length < found.length) return { from, forgotten, rows, more: true, ends: [], calls: [], savings: [] }
    const ends = yield* sql<Team.Batch["closed"][number] & { id: number; stands: number }>`
      SELECT handover.id, handover.host, session_id AS session, handover.end_reason AS reason,
        CASE WHEN due_at IS NULL AND session.end_reason = handover.end_reason THEN 1 ELSE 0 END AS stands
      FROM handover LEFT JOIN session ON session.key = handover.root
      WHERE handover.id > ${from.handover} ORDER BY handover.id LIMIT ${MAX_HANDOVERS}`
    const calls = yield* sql<Call.Row>`SELECT * FROM side_call
      WHERE forwarded IS NULL AND sent_at IS NOT NULL AND ended_at IS NOT NULL ORDER BY sent_at LIMIT ${MAX_CALLS}`
    return { from, forgotten, rows, more: false, ends, calls, savings: yield* SavingRecord.unforwarded(sql) }
  }).pipe(sql.withTransaction)

  const next = Effect.gen(function* () {
    const { from, forgotten, rows, more, ends, calls, savings } = yield* read
    const decoded = rows
      .filter(({ end_reason }) => end_reason !== "imported")
      .map(({ id, body }) => ({ id, result: decode(body) }))
    const events = decoded.flatMap(({ result }) => (Result.isSuccess(result) ? [result.success] : []))
    const keys = events.flatMap(({ host, session, parent = session }) => [
      Member.keyOf({ host, session }),
      Member.keyOf({ host, session: parent }),
    ])
    const places = yield* Effect.forEach(yield* members.findAll(new Set(keys)), placeOf)
    const closed = ends
      .filter(({ stands, reason }) => stands && (reason === "recovered" || reason === "manual"))
      .map(({ host, session, reason }) => ({ host, session, reason }))
    const records = calls.map(CallRecord.of)
    const through = rows.at(-1)?.seq ?? from.event
    return {
      batch: {
        after: from.event > from.began ? from.event : undefined,
        through,
        events,
        more,
        forgotten: forgotten.filter(isRef),
        closed: closed.filter(isRef),
        places: places.filter(isPlace),
        calls: records.filter(isCall),
        savings: savings.filter(isSaved),
      },
      unfit: decoded.flatMap(({ id, result }) =>
        Result.isFailure(result) ? [{ id, reason: result.failure.message }] : [],
      ),
      cursor: { event: through, handover: ends.at(-1)?.id ?? from.handover },
      calls: calls.map(({ id }) => id),
      forgotten,
      savings,
      empty: rows.length + ends.length + calls.length + forgotten.length + savings.length === 0,
      full:
        more ||
        ends.length === MAX_HANDOVERS ||
        calls.length === MAX_CALLS ||
        forgotten.length === MAX_ERASURES ||
        savings.length === SavingRecord.MAX_ROWS,
    } satisfies Page as Page
  })

  const acknowledge = Effect.fnUntraced(function* ({ cursor, calls, forgotten, savings }: Page) {
    for (const saving of savings) yield* SavingRecord.markForwarded(sql, saving)
    for (const { host, session } of forgotten)
      yield* sql`DELETE FROM unforwarded_erasure WHERE host = ${host} AND id = ${session}`
    yield* sql`UPDATE forwarded SET ${sql.update({ ...cursor })}`
    yield* Sql.inChunks(calls, (ids) => sql`UPDATE side_call SET forwarded = 1 WHERE ${sql.in("id", ids)}`)
  }, sql.withTransaction)

  const size = Effect.map(
    sql<{ events: number }>`SELECT COUNT(*) AS events FROM event WHERE seq > (SELECT event FROM forwarded)`,
    ([row]) => row!.events,
  )

  /** Whether a session of this host and directory was handed over here, and the team has not heard of it. */
  const holdsEnd = (host: string, directory: string) =>
    Effect.map(
      sql`SELECT 1 AS found FROM handover JOIN session ON session.key = handover.root
        WHERE handover.id > (SELECT handover FROM forwarded) AND session.host = ${host} AND directory = ${directory} LIMIT 1`,
      (rows) => rows.length > 0,
    )

  return { begin, address, rewind, next, acknowledge, size, holdsEnd }
})

/** Forgets how far the machine had come, so that nothing from its time outside a team is ever sent. */
export const end = SqlClient.use((sql) => Effect.asVoid(sql`DELETE FROM forwarded`))
