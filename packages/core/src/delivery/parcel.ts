export * as Parcel from "./parcel"
import type { Delivery } from "@tenure/schema/delivery"
import type { Event } from "@tenure/schema/event"
import { Activity } from "../session/activity"
import type { Member } from "../session/member"

/** A row of the `delivery` table. */
export interface Row {
  readonly id: string
  readonly session: string
  readonly mode: Delivery.Mode
  /** For the agent. */
  readonly text: string | null
  /** For the user. */
  readonly notice: string
  readonly state: Delivery.State
  /** With `settled_at`, the turn that it is about: the session's prompts, and its last end of a turn, at the time. */
  readonly turn: number
  readonly settled_at: number
  /** The tool call whose result it follows, on a host that has to repeat it in each request. */
  readonly after_call: string | null
  readonly at: number
  readonly taken_at: number | null
  /** How many tool calls the session had made when it was taken. */
  readonly taken_calls: number | null
}

/** The user stopped the turn, it failed, or the session is over: nothing of Tenure's may take it up again. */
export const halts = (event: Event.Info): boolean =>
  event.type === "end" || (event.type === "turn.end" && (event.outcome ?? "done") !== "done")

export const isIdle = ({ activity }: Member.Info): boolean =>
  activity.settled_at >= activity.active_at && Activity.busySince(activity, 0) === undefined

/** A user's prompt overtakes whatever waits. So does the turn's end, for what was to change that turn. */
export function isStale(row: Row, member: Member.Info): boolean {
  if (row.turn !== member.turns) return true
  return (row.mode === "steer" || row.mode === "interrupt") && row.settled_at !== member.activity.settled_at
}

/** What may go now, of the rows of a session's current turn, oldest first. */
export function due(rows: readonly Row[], member: Member.Info): Row[] {
  const pending = rows.filter((row) => row.state === "pending" && !isStale(row, member))
  const answering = rows.some((row) => row.mode === "queue" && (row.taken_at ?? -1) >= member.activity.settled_at)
  const next = isIdle(member) && !answering ? pending.find((row) => row.mode === "queue") : undefined
  return pending.filter((row) => row.mode !== "queue" || row === next)
}
