export * as Member from "./member"
import type { Event } from "@tenure/schema/event"
import type { Field } from "@tenure/schema/field"
import type { EndReason } from "@tenure/schema/handover-event"
import type { Session } from "@tenure/schema/session"
import { QuietSettings } from "../handover/settings"
import { Usage } from "../ledger/usage"
import { Activity } from "./activity"

/** One session, root or child, as the fold of its own events. A root and those under it are a family. */
export interface Info extends Usage.Totals {
  readonly key: string
  readonly host: string
  readonly id: string
  readonly parent: string | null
  readonly root: string
  readonly directory: string
  readonly project: string
  readonly model: string | null
  readonly model_at: number
  readonly pid: number | null
  /** On a team's service: the name of the token that reported it, its machine, and the top of its checkout there. */
  readonly owner: string | null
  readonly machine: string | null
  readonly checkout: string | null
  readonly settings: Field.Environment
  readonly activity: Activity.State
  readonly started_at: number
  /** On a root, the latest event of the whole family. */
  readonly active_at: number
  /** On a root with an open stretch, when the timer looks at it next: never later than its hand-over is due. */
  readonly due_at: number | null
  readonly end_reason: EndReason | null
  readonly turns: number
  readonly calls: number
  /** 1 when an import has booked requests without their prompts and calls, so that those two counts fall short. */
  readonly unread: 0 | 1
}

export const keyOf = (ref: Session.Ref): string => `${ref.host}:${ref.session}`
export const refOf = (member: Info): Session.Ref => ({ host: member.host, session: member.id })

/** The first event pins a session to its directory and project. */
export function create(origin: Session.Ref & { readonly directory: string }, project: string, at: number): Info {
  const key = keyOf(origin)
  return {
    key,
    host: origin.host,
    id: origin.session,
    parent: null,
    root: key,
    directory: origin.directory,
    project,
    model: null,
    model_at: 0,
    pid: null,
    owner: null,
    machine: null,
    checkout: null,
    settings: {},
    activity: Activity.initial,
    started_at: at,
    active_at: at,
    due_at: null,
    end_reason: null,
    turns: 0,
    calls: 0,
    unread: 0,
    ...Usage.none,
  }
}

export function environmentOf(origin: Event.Origin): Field.Environment | undefined {
  if (origin.quiet_ms === undefined) return origin.settings
  return { ...origin.settings, [QuietSettings.quietMs(origin.host).name]: origin.quiet_ms }
}

/** Takes in what the host says of itself, unless newer events have said it already. */
function withHost(member: Info, event: Event.Info, at: number): Info {
  const late = at < member.activity.active_at
  if (late && (member.pid !== null || Object.keys(member.settings).length > 0)) return member
  const replaced = event.pid !== undefined && member.pid !== null && event.pid !== member.pid
  return {
    ...member,
    pid: event.pid ?? member.pid,
    settings: environmentOf(event) ?? (replaced ? {} : member.settings),
    // What an earlier process had in flight will never end.
    activity: replaced ? Activity.settle(member.activity, at) : member.activity,
  }
}

export function next(before: Info, event: Event.Info, at: number): Info {
  const member = withHost(before, event, at)
  // A title or a summary may be written by another model than the session's.
  const aside = event.type === "step.end" && (event.purpose ?? "agent") !== "agent"
  return {
    ...member,
    ...(event.model !== undefined && !aside && at >= member.model_at && { model: event.model, model_at: at }),
    activity: Activity.next(member.activity, event, at),
    started_at: Math.min(member.started_at, at),
    active_at: Math.max(member.active_at, at),
    turns: member.turns + Number(event.type === "prompt"),
    calls: member.calls + Number(event.type === "tool.start"),
  }
}
