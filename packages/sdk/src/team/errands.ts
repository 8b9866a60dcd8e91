export * as Errands from "./errands"
import { Member } from "@tenure/core/session/member"
import { Members } from "@tenure/core/session/members"
import { Settings } from "@tenure/core/setting/settings"
import type { Call } from "@tenure/core/side-call/call"
import { Calls } from "@tenure/core/side-call/calls"
import { Cap } from "@tenure/core/side-call/cap"
import { Gate } from "@tenure/core/side-call/gate"
import { Sender } from "@tenure/core/side-call/sender"
import { CallRecord } from "@tenure/core/team/call-record"
import { Dispatch } from "@tenure/core/work/dispatch"
import type { Team } from "@tenure/schema/team"
import type { Work } from "@tenure/schema/work"
import { Clock, Effect } from "effect"
import type { Forwarder } from "./forwarder"
import type { Uplink } from "./uplink"

const LEASE_LIMIT_MS = 10_000

type Waiting = Team.Receipt["waiting"][number]

/**
 * Passes the team's side calls on to this machine's hosts. The team leases each call once. It is booked here too, so
 * it counts against this user's caps, and its result reaches the team with the journal.
 */
export const offer = Effect.fnUntraced(function* (uplink: Uplink.Interface, forwarder: Forwarder.Interface) {
  const members = yield* Members.Service
  const settings = yield* Settings.Service
  const dispatch = yield* Dispatch.Service
  const calls = yield* Calls.Service
  const rule = yield* Gate.make
  /** Each is asked for once, until the team names it again. */
  const asked = new WeakSet<Waiting>()

  const consider = Effect.fnUntraced(function* (waiting: Waiting, claim: Work.Claim) {
    const { id, host, session, directory, source } = waiting
    const at = yield* Clock.currentTimeMillis
    // The session may have run on a runner that is gone.
    const member = (yield* members.find(Member.keyOf(waiting))) ?? Member.create(waiting, directory, at)
    if (!dispatch.serves(claim, member) || (yield* calls.find(id))) return []
    const draft: Call.Row = {
      ...Calls.unsent,
      id,
      session: member.key,
      root: member.root,
      host,
      session_id: session,
      directory,
      owner: null,
      source,
      purpose: CallRecord.FOR_TEAM,
      prompt: "",
      payload: "null",
      attempt: 1,
      model: null,
      at,
      not_before: at,
      deadline: at,
    }
    return (yield* rule(draft, member, at)).action === "send" ? [{ waiting, member, draft }] : []
  })

  const candidates = (claim: Work.Claim) =>
    Effect.map(
      Effect.forEach(
        forwarder.news().waiting.filter(({ host, directory }) => host === claim.host && directory === claim.directory),
        (waiting) => consider(waiting, claim),
      ),
      (found) => found.flat(),
    )

  const claim = Effect.fn("Errands.claim")(function* (claim: Work.Claim) {
    yield* forwarder.noteRunner
    if (claim.only !== undefined) return []
    const next = (yield* candidates(claim)).find(({ waiting }) => !asked.has(waiting))
    if (!next) return []
    asked.add(next.waiting)
    const { host, directory, id } = next.draft
    const lease = uplink.call(LEASE_LIMIT_MS, (client, options) =>
      client.work.claim({ host, directory, kinds: ["side_call"], only: id, wait_ms: 0 }, options),
    )
    const [item] = (yield* Effect.orElseSucceed(lease, () => ({ work: [] }))).work
    if (item?.kind !== "side_call") return []
    const at = yield* Clock.currentTimeMillis
    const { charged } = Cap.charge(
      { model: item.model, tokens: Cap.estimate(item.prompt), at },
      yield* settings.values(next.member),
    )
    const deadline = at + item.limit_ms + Sender.LEASE_MARGIN_MS
    yield* calls.insert({ ...next.draft, state: "sent", model: item.model ?? null, sent_at: at, deadline, charged })
    return [item]
  })

  const expected = Effect.fnUntraced(function* (claim: Work.Claim) {
    const { host, directory } = claim
    if (forwarder.reachable() && (yield* forwarder.holdsEnd(host, directory))) return true
    if (forwarder.news().learning.some((place) => place.host === host && place.directory === directory)) return true
    return (yield* candidates(claim)).length > 0
  })

  // Results go to the first source of this kind, which finds the call in the store like any other.
  dispatch.source({ kind: "side_call", claim, expected, finish: () => Effect.void })
})
