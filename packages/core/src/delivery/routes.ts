export * as Routes from "./routes"
import type { Delivery } from "@tenure/schema/delivery"
import type { Plan } from "@tenure/schema/plan"
import type { Work } from "@tenure/schema/work"
import { Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"
import { Planner } from "../plan/planner"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { Dispatch } from "../work/dispatch"
import { Deliveries } from "./deliveries"
import type { Parcel } from "./parcel"

const joined = (texts: readonly (string | null)[]): string | undefined =>
  texts.filter(Boolean).join("\n\n") || undefined

/** The two ways out for a message: in the plan that the agent waits for anyway, or as work for a runner. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const planner = yield* Planner.Service
    const dispatch = yield* Dispatch.Service
    const deliveries = yield* Deliveries.Service

    const takeOnce = Effect.fnUntraced(function* (member: Member.Info): Effect.fn.Return<Plan.Info, Errors.Store> {
      const modes: Delivery.Mode[] = ["steer", "interrupt", "notice"]
      const rows = yield* deliveries.take(member.key, modes, { state: "delivered", after_call: null })
      return {
        nudge: joined(rows.map((row) => row.text)),
        notice: joined(rows.map((row) => row.notice)),
        stop: rows.find((row) => row.mode === "interrupt")?.notice,
      }
    })

    const takeToAppend = Effect.fnUntraced(function* (member: Member.Info, call: string) {
      const rows = yield* deliveries.take(member.key, ["steer"], { state: "delivered", after_call: call })
      yield* Effect.forEach(rows, ({ id, notice }) =>
        deliveries.send(member, { id: `${id}.shown`, mode: "notice", notice }),
      )
      return rows.map((row) => ({ ...row, after_call: call }))
    })

    planner.part(
      Effect.fnUntraced(function* ({ request, member }) {
        const rows = yield* sql<
          Pick<Parcel.Row, "state" | "after_call" | "text">
        >`SELECT state, after_call, text FROM delivery
          WHERE session = ${member.key} AND (state = 'pending' OR after_call IS NOT NULL) ORDER BY seq`
        const taking = !request.peek && rows.some((row) => row.state === "pending")
        if (taking && request.behind) return { needs_events: true }
        if (taking && request.last_call === undefined) return yield* takeOnce(member)
        const fresh = taking ? yield* takeToAppend(member, request.last_call!) : []
        const appended = [...rows, ...fresh].flatMap(({ after_call, text }) =>
          after_call && text ? [{ call: after_call, text }] : [],
        )
        return appended.length > 0 ? { appended } : {}
      }),
    )

    const lease = (member: Member.Info) =>
      Effect.map(
        deliveries.take(member.key, ["queue", "interrupt", "notice"], { state: "sent", after_call: null }),
        (rows) =>
          rows.map(({ id, mode, text, notice }): Work.DeliveryItem => ({
            kind: "delivery",
            id,
            session: member.id,
            mode,
            text: text ?? undefined,
            notice,
          })),
      )

    const claim = Effect.fn("Routes.claim")(function* (claim: Work.Claim) {
      if (claim.only !== undefined) return []
      // CROSS JOIN makes SQLite start from the few messages that wait.
      const waiting = yield* sql<{ session: string }>`SELECT DISTINCT session FROM delivery CROSS JOIN session AS member
        WHERE state = 'pending' AND mode <> 'steer' AND member.key = delivery.session
          AND host = ${claim.host} AND directory = ${claim.directory}`
      const served = (yield* members.findAll(waiting.map((row) => row.session))).filter((member) =>
        dispatch.serves(claim, member),
      )
      return (yield* Effect.forEach(served, lease)).flat()
    })

    const finish = Effect.fn("Routes.finish")(function* ({ id, error }: Work.Result) {
      const known = yield* sql`UPDATE delivery SET state = ${error === undefined ? "delivered" : "failed"}
        WHERE id = ${id} AND taken_at IS NOT NULL RETURNING id`
      if (known.length === 0) return yield* new Errors.NotFound({ message: `No delivery "${id}" was sent.` })
    })

    dispatch.source({ kind: "delivery", claim, finish })
  }),
)
