export * as Sender from "./sender"
import type { Work } from "@tenure/schema/work"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import { Caller } from "../team/caller"
import { Dispatch } from "../work/dispatch"
import { Call } from "./call"
import { Calls } from "./calls"
import { Cap } from "./cap"
import { Gate } from "./gate"

/** Time for a runner to report its own time-out, which says more than a lease that ran out. */
export const LEASE_MARGIN_MS = 5000
const CLAIM_PAGE = 20

/** Leases side calls to runners, and books what comes back. */
export interface Interface {
  /** Ends the calls that waited too long, and those whose lease ran out. */
  readonly expire: Effect.Effect<void, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Sender") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const dispatch = yield* Dispatch.Service
    const calls = yield* Calls.Service
    const rule = yield* Gate.make

    const queuedFor = ({ host, directory }: Work.Claim, now: number) => sql`ended_at IS NULL AND host = ${host}
      AND directory = ${directory} AND state = 'queued' AND not_before <= ${now} AND deadline > ${now}`

    const lease = Effect.fnUntraced(function* (id: string, claim: Work.Claim, now: number) {
      const queued = yield* calls.find(id)
      const member = queued?.state === "queued" ? yield* members.find(queued.session) : undefined
      if (!queued || !member || !dispatch.serves(claim, member)) return []
      const ruling = yield* rule(queued, member, now)
      const { model, source } = ruling.choice
      const row = yield* calls.update(queued, { model: model ?? null, source })
      if (ruling.action === "skip") return yield* Effect.as(calls.fail(row, "skipped", ruling.cause), [])
      if (ruling.action === "wait") return yield* Effect.as(calls.update(row, { not_before: ruling.until }), [])
      const limit_ms = ruling.limitMs
      yield* calls.update(row, {
        state: "sent",
        sent_at: now,
        deadline: now + limit_ms + LEASE_MARGIN_MS,
        charged: ruling.reserve,
      })
      return [{ kind: "side_call" as const, id, session: member.id, model, prompt: row.prompt, limit_ms }]
    }, calls.exclusively)

    const claim = Effect.fn("Sender.claim")(function* (claim: Work.Claim) {
      const now = yield* Clock.currentTimeMillis
      const only = claim.only === undefined ? sql.literal("") : sql`AND id = ${claim.only}`
      // The least patient first: a judge must not wait behind a backlog of proposers.
      const queued = yield* sql<{ id: string }>`SELECT id FROM side_call WHERE ${queuedFor(claim, now)} ${only}
        ORDER BY deadline, seq LIMIT ${CLAIM_PAGE}`
      return (yield* Effect.forEach(queued, ({ id }) => lease(id, claim, now))).flat()
    })

    const expected = Effect.fnUntraced(function* (claim: Work.Claim) {
      const now = yield* Clock.currentTimeMillis
      // A learner that has not run yet may still ask for a call.
      // Every hook asks this, and without CROSS JOIN SQLite starts from the sessions and reads them all.
      const pending = yield* sql`SELECT 1 AS found FROM side_call WHERE ${queuedFor(claim, now)}
        UNION ALL SELECT 1 FROM job CROSS JOIN session
        WHERE session.key = job.root AND job.attempts <= 1 AND session.host = ${claim.host} AND session.directory = ${claim.directory} LIMIT 1`
      return pending.length > 0
    })

    const book = Effect.fnUntraced(function* (row: Call.Row, result: Work.Result) {
      if (result.error !== undefined && !result.tokens)
        return result.uncertain ? row : yield* calls.update(row, { charged: null })
      const values = yield* settings.values((yield* members.find(row.session)) ?? {})
      const tokens = result.tokens ?? Cap.estimate(row.prompt, result.text ?? "")
      const model = result.model ?? row.model ?? undefined
      const { cost, charged } = Cap.charge({ model, tokens, reported: result.cost, at: row.sent_at! }, values)
      const estimated = Number(result.estimated ?? !result.tokens)
      return yield* calls.update(row, { tokens: JSON.stringify(tokens), cost: cost ?? null, charged, estimated })
    })

    const finish = Effect.fn("Sender.finish")(function* (result: Work.Result) {
      const sent = yield* calls.find(result.id)
      if (!sent || sent.sent_at === null || !Caller.mayChange(yield* Caller.Current, sent))
        return yield* new Errors.NotFound({ message: `No side call "${result.id}" was sent.` })
      if (sent.state !== "sent" && (sent.failure !== "lost" || sent.tokens !== null)) return
      const row = yield* book(sent, result)
      // An answer that comes after its lease is of no use any more, but it was paid for.
      if (row.state !== "sent") return
      if (result.error !== undefined) {
        const failure = result.uncertain ? "lost" : result.tokens ? "unusable" : "refused"
        return yield* Effect.asVoid(calls.fail(row, failure, result.error))
      }
      const text = Call.storable(result.text ?? "")
      const fault = text.trim() === "" ? "it holds no text" : calls.policies.get(row.purpose)?.check?.(text)
      yield* fault
        ? calls.fail(row, "unusable", `${fault}. It said: ${JSON.stringify(text.slice(0, 300))}`)
        : calls.answer(row, text)
    }, calls.exclusively)

    const expireOne = Effect.fnUntraced(function* (id: string, now: number) {
      const row = yield* calls.find(id)
      if (!row || row.ended_at !== null || row.deadline > now) return
      yield* row.state === "sent"
        ? calls.fail(row, "lost", "no result came within side_call_limit_ms")
        : calls.fail(row, "skipped", `${row.host} did not take it in time`)
    }, calls.exclusively)

    const expire = Effect.gen(function* () {
      const now = yield* Clock.currentTimeMillis
      const late = yield* sql<{ id: string }>`SELECT id FROM side_call WHERE ended_at IS NULL AND deadline <= ${now}`
      yield* Effect.forEach(late, ({ id }) => expireOne(id, now))
    })

    // Another model, or a higher cap, may let a waiting call go.
    settings.onChange(() =>
      Effect.andThen(sql`UPDATE side_call SET not_before = 0 WHERE ended_at IS NULL`, dispatch.notify),
    )
    dispatch.source({ kind: "side_call", claim, finish, expected })
    return Service.of({ expire })
  }),
)
