export * as Projection from "./projection"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { QuietSettings } from "../handover/settings"
import { Requests } from "../ledger/requests"
import { Machine } from "../machine"
import { Activity } from "../session/activity"
import { Member } from "../session/member"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Caller } from "../team/caller"
import type { Arrival } from "./arrival"

/** The rest of a late batch gets this long to arrive before the stretch is closed. */
const LATE_GRACE_MS = 500

type Known = Map<string, Member.Info>

/** Imported requests open no stretch, and leave an open one as it is. */
const keepClosed = (root: Member.Info, at: number): Member.Info => ({
  ...root,
  end_reason: root.due_at === null ? (root.end_reason ?? "imported") : null,
  active_at: Math.max(root.active_at, at),
})

/** Folds new events into their sessions and the ledger, inside the transaction that stores them. */
export const make = Effect.gen(function* () {
  const sql = yield* SqlClient
  const members = yield* Members.Service
  const settings = yield* Settings.Service
  const machine = yield* Machine.Service

  /** A child's first events can come before anything names its parent, so it may bring a family with it. */
  const adopt = Effect.fnUntraced(function* (known: Known, child: Member.Info, parent: Member.Info) {
    if (parent.root === child.key) return
    yield* sql`UPDATE session SET root = ${parent.root} WHERE root = ${child.key}`
    for (const member of known.values())
      if (member.root === child.key) known.set(member.key, { ...member, root: parent.root })
    known.set(child.key, { ...child, parent: parent.key, root: parent.root, due_at: null, end_reason: null })
  })

  const keepOpen = Effect.fnUntraced(function* (root: Member.Info, at: number, now: number) {
    // Whatever opens a stretch starts its window.
    const activity = root.due_at === null ? Activity.touch(root.activity, at) : root.activity
    const { quiet_ms } = QuietSettings.policy(yield* settings.values(root), root.host)
    const due_at = Math.min(root.due_at ?? Infinity, Math.max(activity.active_at + quiet_ms, now + LATE_GRACE_MS))
    return { ...root, activity, due_at, end_reason: null, active_at: Math.max(root.active_at, at) }
  })

  /** `known` holds the locked sessions that the events name, and is brought up to date. */
  return Effect.fnUntraced(function* (
    known: Known,
    arrivals: readonly Arrival.Info[],
    projects: ReadonlyMap<string, string>,
    now: number,
    stretch: "open" | "closed" = "open",
  ) {
    const requests: Requests.Row[] = []
    const latest = new Map<string, number>()
    const before = new Map(known)
    const caller = yield* Caller.Current
    const stamp = (member: Member.Info): Member.Info =>
      Caller.stamp(caller, machine.id, member, !before.has(member.key))

    for (const arrival of arrivals) {
      const { event, session, at } = arrival
      const ensure = (id: string): Member.Info => {
        const origin = { ...event, session: id }
        const member =
          known.get(Member.keyOf(origin)) ??
          stamp({
            ...Member.create(origin, projects.get(event.directory)!, at),
            settings: Member.environmentOf(event) ?? {},
          })
        known.set(member.key, member)
        return member
      }
      const member = stamp(Member.next(ensure(event.session), event, at))
      known.set(session, member)
      if (event.parent !== undefined && member.parent === null) yield* adopt(known, member, ensure(event.parent))
      if (event.type === "step.end")
        requests.push(Requests.price(event, at, member, (yield* settings.values(member)).get(General.prices)))
      latest.set(session, Math.max(latest.get(session) ?? 0, at))
    }

    yield* Requests.charge(sql, known, requests)
    for (const [key, at] of latest) {
      const root = known.get(known.get(key)!.root)!
      known.set(root.key, stretch === "open" ? yield* keepOpen(root, at, now) : keepClosed(root, at))
    }
    yield* members.save([...known.values()].filter((member) => member !== before.get(member.key)))
  })
})
