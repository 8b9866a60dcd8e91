export * as Quiet from "./quiet"
import type { QuietPolicy } from "@tenure/schema/quiet-policy"
import { Activity } from "../session/activity"
import type { Member } from "../session/member"

/** How often a host that holds the window open is checked for life. */
const LIFE_CHECK_MS = 5000

export type Family = readonly Pick<Member.Info, "key" | "parent" | "activity">[]

export interface Outlook {
  /** When the window ends. */
  readonly quietAt: number
  /** When work in flight stops holding it open; 0 with none. */
  readonly heldUntil: number
}

/**
 * `vanished`: its machine has not been heard from for a whole window, so nothing in flight there will be reported.
 * `behind`: its machine has more events to send.
 */
export type Host = "alive" | "dead" | "unknown" | "vanished" | "behind"

export type Decision = { readonly reason: "idle" | "recovered" } | { readonly lookAt: number }

export function outlook(family: Family, policy: QuietPolicy): Outlook {
  const children = Map.groupBy(family, (member) => member.parent)
  // Breadth first, so that walking it backwards meets each child before its parent.
  const order = [...(children.get(null) ?? [])]
  for (const member of order) order.push(...(children.get(member.key) ?? []))

  const stalledChildren = new Map<string | null, number>()
  let [activeAt, heldUntil] = [0, 0]
  for (const { key, parent, activity } of order.reverse()) {
    // A child that waits for the user stalls the call that started it.
    const waits = activity.waits + (stalledChildren.get(key) ?? 0)
    const since = Activity.busySince(activity, waits)
    if (since !== undefined) heldUntil = Math.max(heldUntil, since + policy.hold_ms)
    else if (waits > 0) stalledChildren.set(parent, (stalledChildren.get(parent) ?? 0) + 1)
    activeAt = Math.max(activeAt, activity.active_at)
  }
  return { quietAt: activeAt + policy.quiet_ms, heldUntil }
}

export function decide(family: Family, policy: QuietPolicy, now: number, host: Host): Decision {
  const { quietAt, heldUntil } = outlook(family, policy)
  if (now < quietAt) return { lookAt: quietAt }
  if (host === "behind") return { lookAt: now + LIFE_CHECK_MS }
  if (host === "dead") return { reason: "recovered" }
  if (!policy.enabled) return { lookAt: now + policy.quiet_ms }
  if (now >= heldUntil || host === "vanished") return { reason: "idle" }
  return { lookAt: host === "alive" ? Math.min(heldUntil, now + LIFE_CHECK_MS) : heldUntil }
}
