export * as Enrolment from "./enrolment"
import type { Event } from "@tenure/schema/event"
import type { Tool } from "@tenure/schema/tool"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Member } from "../session/member"
import { General } from "../setting/general"
import { Horizon } from "./mask/horizon"
import { Holdout } from "./saving/holdout"
import { ContextSettings } from "./settings"
import type { Subject } from "../session/subject"

/** What is settled at a session's first request, and kept in the `context_session` table. */
export interface Info {
  readonly untouched: boolean
  readonly steps: number
  readonly offers: ReadonlyArray<Tool.Offer>
  /** How many requests the latest sessions of its kind made in this project. */
  readonly lengths: ReadonlyArray<number>
}

interface Row {
  readonly root: string
  readonly arm: Holdout.Arm | null
  readonly steps: number
  readonly offers: string
}

/** A child session is in its parent's arm. One that is `underWay` already is in none. */
export const open = Effect.fnUntraced(function* (
  sql: SqlClient,
  origin: Event.Origin,
  { at, member: { project }, values }: Subject.Info,
  underWay: boolean,
): Effect.fn.Return<Info, Errors.Store> {
  const { host } = origin
  const share = underWay || values.get(General.shadow) ? 0 : values.get(ContextSettings.holdoutShare)
  const session = Member.keyOf(origin)
  const find = (key: string) => sql<Row>`SELECT root, arm, steps, offers FROM context_session WHERE session = ${key}`
  const parentKey = origin.parent === undefined ? undefined : Member.keyOf({ host, session: origin.parent })
  const [parent] = parentKey === undefined ? [] : yield* find(parentKey)
  const root = parent?.root ?? parentKey ?? session
  const arm = parent ? parent.arm : (Holdout.armOf(root, share) ?? null)
  const row = { session, root, project, host, at, arm, offers: "[]", steps: 0, learnt: 0 }
  yield* sql`INSERT INTO context_session ${sql.insert(row)} ON CONFLICT (session) DO NOTHING`
  const own = (yield* find(session))[0]!
  const earlier = yield* sql<{ steps: number }>`SELECT steps FROM context_session
    WHERE project = ${project} AND host = ${host} AND session <> ${session} AND steps > 0
      AND session ${sql.literal(root === session ? "=" : "<>")} root
    ORDER BY at DESC LIMIT ${Horizon.SESSIONS}`
  return {
    untouched: own.arm === "untouched",
    steps: own.steps,
    offers: JSON.parse(own.offers),
    lengths: earlier.map(({ steps }) => steps),
  }
})

export function noteOffers(
  sql: SqlClient,
  session: string,
  offers: ReadonlyArray<Tool.Offer>,
): Effect.Effect<unknown, Errors.Store> {
  return sql`UPDATE context_session SET offers = ${JSON.stringify(offers)} WHERE session = ${session}`
}

/** The tools that were first settled for the session: these, unless it has some already. */
export const settleDeferred = Effect.fnUntraced(function* (
  sql: SqlClient,
  session: string,
  names: ReadonlyArray<string>,
): Effect.fn.Return<ReadonlyArray<string>, Errors.Store> {
  const [row] = yield* sql<{ deferred: string }>`UPDATE context_session
    SET deferred = COALESCE(deferred, ${JSON.stringify(names)}) WHERE session = ${session} RETURNING deferred`
  return row ? JSON.parse(row.deferred) : names
})
