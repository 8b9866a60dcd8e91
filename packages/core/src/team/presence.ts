export * as Presence from "./presence"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import type { Quiet } from "../handover/quiet"
import { Machine } from "../machine"
import type { Member } from "../session/member"

/** A machine that is there speaks several times as often. */
export const ABSENT_AFTER_MS = 60_000

/** After the team's own outage, a machine that is there tries again within this time. */
const RETURN_MS = 10_000

export interface Row {
  readonly owner: string
  readonly id: string
  readonly heard_at: number
  /** 1 while it has more of its journal to send. */
  readonly behind: number
  /** How far the team has its journal. */
  readonly through: number
}

export const note = (sql: SqlClient, row: Row): Effect.Effect<unknown, Errors.Store> =>
  sql`INSERT INTO machine ${sql.insert({ ...row })}
    ON CONFLICT (owner, id) DO UPDATE SET heard_at = excluded.heard_at, behind = excluded.behind,
      through = CASE WHEN excluded.through > machine.through THEN excluded.through ELSE machine.through END`

export const find = (sql: SqlClient, owner: string, id: string): Effect.Effect<Row | undefined, Errors.Store> =>
  Effect.map(sql<Row>`SELECT * FROM machine WHERE owner = ${owner} AND id = ${id}`, ([row]) => row)

/** What is known of a session's host: from its process if that is on this machine, else from its machine's last word. */
export const ofHost = Effect.fnUntraced(function* (
  sql: SqlClient,
  machine: Machine.Interface,
  root: Member.Info,
  window: { readonly now: number; readonly quietMs: number; readonly outageEndedAt: number },
): Effect.fn.Return<Quiet.Host, Errors.Store> {
  const pid = Machine.pidOf(machine, root)
  if (pid !== null) return machine.isAlive(pid) ? "alive" : "dead"
  if (root.owner === null || root.machine === null) return "unknown"
  const row = yield* find(sql, root.owner, root.machine)
  const silentMs = window.now - (row?.heard_at ?? 0)
  if (row?.behind && silentMs < ABSENT_AFTER_MS) return "behind"
  // It may have been the team that did not listen.
  if ((row?.heard_at ?? 0) < window.outageEndedAt && window.now - window.outageEndedAt < RETURN_MS) return "behind"
  return silentMs >= window.quietMs ? "vanished" : "alive"
})
