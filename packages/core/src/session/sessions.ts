export * as Sessions from "./sessions"
import type { Session } from "@tenure/schema/session"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Quiet } from "../handover/quiet"
import { QuietSettings } from "../handover/settings"
import { Usage } from "../ledger/usage"
import { Machine } from "../machine"
import { Settings } from "../setting/settings"
import { Model } from "../side-call/model"
import { Sql } from "../store/sql"
import type { Member } from "./member"
import { Members } from "./members"

export interface Filter {
  readonly host?: string
  readonly session?: string
  readonly limit?: number
}

/** Sessions as users see them: each root with its children's totals, most recently active first. */
export interface Interface {
  readonly list: (filter: Filter) => Effect.Effect<Session.Info[], Errors.Store>
  readonly live: (limit: number) => Effect.Effect<Session.Live[], Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Sessions") {}

function summarize(root: Member.Info, family: readonly Member.Info[]): Session.Info {
  const usage = family.reduce<Usage.Totals>((sum, member) => Usage.add(sum, member), Usage.none)
  return {
    id: root.id,
    host: root.host,
    project: root.project,
    directory: root.directory,
    owner: root.owner ?? undefined,
    model: root.model ?? undefined,
    state: root.due_at === null ? "handed_over" : "live",
    end_reason: root.end_reason ?? undefined,
    started_at: root.started_at,
    active_at: root.active_at,
    // A child's prompt comes from the agent, not from the user.
    turns: root.unread ? undefined : root.turns,
    calls: family.some(({ unread }) => unread) ? undefined : family.reduce((sum, member) => sum + member.calls, 0),
    tokens: Usage.tokensOf(usage),
    cost: usage.unpriced > 0 ? undefined : Usage.dollars(usage.cost),
  }
}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const machine = yield* Machine.Service
    const members = yield* Members.Service
    const settings = yield* Settings.Service

    const load = Effect.fnUntraced(function* (roots: readonly { readonly key: string }[]) {
      const families = Map.groupBy(yield* members.families(roots.map(({ key }) => key)), (member) => member.root)
      return roots.flatMap(({ key }) => {
        const family = families.get(key) ?? []
        return family.filter((member) => member.key === key).map((root) => ({ root, family }))
      })
    })

    const list: Interface["list"] = Effect.fn("Sessions.list")(function* ({ host, session, limit }) {
      const roots = yield* sql<{ key: string }>`SELECT key FROM session
        WHERE parent IS NULL AND ${Sql.matching(sql, { host, id: session })} ORDER BY active_at DESC ${Sql.limit(sql, limit)}`
      return (yield* load(roots)).map(({ root, family }) => summarize(root, family))
    })

    const live: Interface["live"] = Effect.fn("Sessions.live")(function* (limit) {
      const now = yield* Clock.currentTimeMillis
      // `+ 0` makes SQLite start from the few live sessions, not walk all of them by age.
      const roots = yield* sql<{ key: string }>`SELECT key FROM session WHERE due_at IS NOT NULL
        ORDER BY active_at + 0 DESC LIMIT ${limit}`
      return yield* Effect.forEach(yield* load(roots), ({ root, family }) =>
        Effect.map(settings.values(root), (values) => {
          const quiet = QuietSettings.policy(values, root.host)
          const { quietAt, heldUntil } = Quiet.outlook(family, quiet)
          const busy = heldUntil > now
          const handover_at = quiet.enabled && !busy ? quietAt : undefined
          const side_call = Model.resolve(Machine.profile(machine, root.host), values, root.model)
          return { ...summarize(root, family), quiet, busy, handover_at, side_call }
        }),
      )
    })

    return Service.of({ list, live })
  }),
)
