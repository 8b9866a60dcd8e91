export * as SideCalls from "./side-calls"
import type { ModelChoice } from "@tenure/schema/session-model"
import type { SideCall } from "@tenure/schema/side-call"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"
import { Jobs } from "../job/jobs"
import { Machine } from "../machine"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { Settings } from "../setting/settings"
import { Sql } from "../store/sql"
import { Dispatch } from "../work/dispatch"
import { Call } from "./call"
import { Calls } from "./calls"
import { ForgottenCalls } from "./forgotten-calls"
import { Gate } from "./gate"
import { Model } from "./model"

const USER_PATIENCE_MS = 3_600_000
const RECHECK_MS = 1000

/** A reason for which Tenure makes side calls by itself. */
export interface Purpose<Payload> extends Omit<Calls.Policy, "ended"> {
  /** A durable job, run once the call has ended for good: answered, or failed with no attempt left. */
  readonly ended: Jobs.Handler<{ readonly call: SideCall.Info; readonly payload: Payload }>
}

/** Queues a call for a session, inside the caller's transaction if there is one. The payload must survive JSON. */
export type Ask<Payload> = (
  member: Member.Info,
  call: { readonly id?: string; readonly prompt: string; readonly payload: Payload },
) => Effect.Effect<SideCall.Info, Errors.Conflict | Errors.Store>

export interface Filter {
  readonly host?: string
  readonly session?: string
  readonly id?: string
  readonly limit?: number
}

export interface Interface {
  /** Call it while the layers are built. */
  readonly define: <Payload>(name: string, purpose: Purpose<Payload>) => Ask<Payload>
  /** A call that a user or a host asks for. */
  readonly ask: (
    request: SideCall.Request,
  ) => Effect.Effect<SideCall.Info, Errors.NotFound | Errors.Conflict | Errors.Store>
  /** With no session, or one that is not known yet, the answer rests on the user's settings alone. */
  readonly model: (host: string, session: string | undefined) => Effect.Effect<ModelChoice, Errors.Store>
  readonly list: (filter: Filter) => Effect.Effect<SideCall.Info[], Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/SideCalls") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const machine = yield* Machine.Service
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const jobs = yield* Jobs.Service
    const dispatch = yield* Dispatch.Service
    const calls = yield* Calls.Service
    const rule = yield* Gate.make

    const enqueue = (purpose: string, patienceMs: number): Ask<unknown> =>
      Effect.fn("SideCalls.enqueue")(function* (member, call) {
        const id = call.id ?? crypto.randomUUID()
        const prompt = Call.storable(call.prompt)
        const known = yield* calls.find(id)
        if (known?.session === member.key && known.purpose === purpose && known.prompt === prompt)
          return Call.toInfo(known)
        if (known) return yield* new Errors.Conflict({ message: `The side-call ID "${id}" is taken by another call.` })

        const at = yield* Clock.currentTimeMillis
        const { key, root, host, directory, owner } = member
        const draft: Call.Row = {
          ...Calls.unsent,
          id,
          session: key,
          root,
          host,
          session_id: member.id,
          directory,
          owner,
          purpose,
          prompt,
          payload: JSON.stringify(call.payload ?? null),
          attempt: 1,
          model: null,
          source: "",
          at,
          not_before: at,
          deadline: at + patienceMs,
        }
        // The gate is asked again at the dispatch. Asking now ends a hopeless call without waiting for a host.
        const ruling = yield* rule(draft, member, at)
        const notBefore = ruling.action === "wait" ? ruling.until : at
        const row = {
          ...draft,
          model: ruling.choice.model ?? null,
          source: ruling.choice.source,
          not_before: notBefore,
        }
        yield* calls.insert(row)
        return Call.toInfo(ruling.action === "skip" ? yield* calls.fail(row, "skipped", ruling.cause) : row)
      }, calls.exclusively)

    const define: Interface["define"] = (name, purpose) => {
      const ended = jobs.define<string>(`${name}.ended`, (id, commit) =>
        Effect.flatMap(calls.find(id), (row) =>
          row ? purpose.ended({ call: Call.toInfo(row), payload: JSON.parse(row.payload) }, commit) : Effect.void,
        ),
      )
      calls.policies.set(name, { ...purpose, ended })
      return enqueue(name, purpose.patienceMs)
    }

    const ask: Interface["ask"] = Effect.fn("SideCalls.ask")(function* (request) {
      const member = yield* members.get(request)
      const queued = yield* enqueue(Gate.USER, USER_PATIENCE_MS)(member, { ...request, payload: null })
      if (request.wait === false) return queued
      while (true) {
        const pause = calls.ended.listen()
        const reachable = yield* dispatch.reaches(member, "side_call")
        const row = yield* calls.find(queued.id)
        if (!row) return queued
        if (row.ended_at !== null || (row.state === "queued" && !reachable)) return Call.toInfo(row)
        yield* pause(RECHECK_MS)
      }
    })

    const model: Interface["model"] = Effect.fn("SideCalls.model")(function* (host, session) {
      const member = session === undefined ? undefined : yield* members.find(Member.keyOf({ host, session }))
      return Model.resolve(Machine.profile(machine, host), yield* settings.values(member ?? {}), member?.model)
    })

    const list: Interface["list"] = Effect.fn("SideCalls.list")(function* ({ host, session, id, limit }) {
      const rows =
        yield* sql<Call.Row>`SELECT * FROM side_call WHERE ${Sql.matching(sql, { host, session_id: session, id })}
        AND session <> ${ForgottenCalls.NO_SESSION} ORDER BY seq DESC ${Sql.limit(sql, limit)}`
      return rows.map(Call.toInfo).reverse()
    })

    return Service.of({ define, ask, model, list })
  }),
)
