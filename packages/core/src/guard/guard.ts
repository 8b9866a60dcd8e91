export * as Guard from "./guard"
import type { Flag } from "@tenure/schema/flag"
import type { SideCall } from "@tenure/schema/side-call"
import { Clock, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Pairs } from "../call/pairs"
import { Deliveries } from "../delivery/deliveries"
import { Parcel } from "../delivery/parcel"
import type { Errors } from "../errors"
import { Entries } from "../journal/entries"
import { Follower } from "../journal/follower"
import type { Member } from "../session/member"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { SideCalls } from "../side-call/side-calls"
import { Sql } from "../store/sql"
import { Dispatch } from "../work/dispatch"
import { Digest } from "./digest"
import { Flags } from "./flags"
import { Gate } from "./gate"
import { Policy } from "./policy"
import { GuardSettings } from "./settings"
import { Verdict } from "./verdict"
import { Watch } from "./watch"
import { Wording } from "./wording"

const NAME = "guard"
/** A loop in older events, such as spooled or imported ones, is history. */
const LIVE_MS = 600_000
const JUDGE_PATIENCE_MS = 20_000
const DIGEST_EVENTS = 160

/** Which stretch a verdict is about. */
interface Trial {
  readonly session: string
  readonly since: number
}

/** Follows each session with the gate, asks the judge beside the agent, and acts on what it says. */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service
    const sideCalls = yield* SideCalls.Service
    const deliveries = yield* Deliveries.Service
    const flags = yield* Flags.Service
    const dispatch = yield* Dispatch.Service

    /** Only a runner can start a turn, so on a host with none a queued nudge would never arrive. */
    const modeOf = Effect.fnUntraced(function* (member: Member.Info) {
      const wanted = (yield* settings.values(member)).get(GuardSettings.delivery)
      return wanted === "queue" && (yield* dispatch.reaches(member, "delivery")) ? "queue" : "steer"
    })

    const situationOf = Effect.fnUntraced(function* (member: Member.Info, suspicion: Gate.Suspicion) {
      const values = yield* settings.values(member)
      return {
        suspicion,
        flags: yield* flags.latest(member.key),
        sent: yield* deliveries.sincePrompt(member),
        calls: member.calls,
        allowance: values.get(GuardSettings.nudges),
        stopAfter: values.get(GuardSettings.stopAfter),
      } satisfies Policy.Situation
    })

    const act = Effect.fnUntraced(function* (
      member: Member.Info,
      id: string,
      outcome: Flag.Outcome,
      gate: Gate.State,
      remedy?: Flag.Remedy,
    ) {
      const suspicion = gate.suspicion!
      if (outcome === "reported")
        return yield* deliveries.send(member, { id, mode: "notice", notice: Wording.reported(suspicion) })
      if (outcome === "stopped")
        return yield* deliveries.send(member, { id, mode: "interrupt", notice: Wording.stopped(suspicion) })
      if (outcome !== "nudged") return
      const mode = yield* modeOf(member)
      yield* deliveries.send(member, {
        id,
        mode,
        text: Wording.nudge(suspicion, gate.recent, remedy),
        notice: Wording.nudged(suspicion),
      })
    })

    const conclude = Effect.fnUntraced(function* (call: SideCall.Info, { session, since }: Trial) {
      yield* Sql.lock(sql, [`${NAME} ${session}`])
      const verdict = call.state === "answered" ? Verdict.parse(call.text ?? "") : undefined
      const { gate } = yield* follower.state(session)
      const member = yield* members.find(session)
      const values = yield* settings.values(member ?? {})
      const active = values.get(GuardSettings.enabled) && !values.get(General.shadow)
      if (!member || !active || gate.suspicion?.since !== since)
        return yield* flags.conclude(call.id, "dropped", verdict)
      const outcome = Policy.onVerdict(yield* situationOf(member, gate.suspicion), verdict)
      yield* flags.conclude(call.id, outcome, verdict)
      yield* act(member, call.id, outcome, gate, verdict?.remedy)
    })

    const askJudge = sideCalls.define<Trial>("judge", {
      patienceMs: JUDGE_PATIENCE_MS,
      attempts: 1,
      check: (text) => (Verdict.parse(text) ? undefined : "it is not a verdict"),
      ended: ({ call, payload }, commit) =>
        Effect.andThen(follower.catchUp(payload.session), commit(conclude(call, payload))),
    })

    const raise = Effect.fnUntraced(function* (
      member: Member.Info,
      { gate, task }: Watch.State,
      suspicion: Gate.Suspicion,
    ) {
      const values = yield* settings.values(member)
      // A turn that is over cannot be steered, so a verdict on it would be money lost.
      if (Parcel.isIdle(member) && (yield* modeOf(member)) === "steer") return
      const wanted = Policy.onAlarm(yield* situationOf(member, suspicion))
      if (!wanted) return
      const outcome = values.get(General.shadow) ? "shadow" : wanted
      const id = crypto.randomUUID()
      const { rule, evidence, since } = suspicion
      yield* flags.add(member, { id, rule, evidence, outcome, call: gate.calls })
      if (outcome !== "judging") return yield* act(member, id, outcome, gate)
      const calls = Pairs.calls((yield* Entries.latest(sql, member.key, DIGEST_EVENTS)).map(({ event }) => event))
      yield* askJudge(member, {
        id,
        prompt: Digest.prompt({ task, evidence, calls }),
        payload: { session: member.key, since },
      })
    })

    const apply = Effect.fn("Guard.apply")(function* (
      before: Watch.State,
      entries: readonly Entries.Info[],
      member: Member.Info,
    ) {
      const enabled = (yield* settings.values(member)).get(GuardSettings.enabled)
      const state = enabled
        ? entries.reduce((folded, { event }) => Watch.next(folded, event), before)
        : { ...Watch.initial, gate: Gate.forget(before.gate) }
      const recovered = before.gate.suspicion && before.gate.suspicion.since !== state.gate.suspicion?.since
      if (recovered) yield* deliveries.withdraw(member.key, ["steer", "queue"])
      const alarm = Gate.alarm(state.gate, before.gate.calls)
      if (alarm && entries.at(-1)!.at > (yield* Clock.currentTimeMillis) - LIVE_MS) yield* raise(member, state, alarm)
      return state
    })

    const follower: Follower.Interface<Watch.State> = yield* Follower.make<Watch.State, Errors.Any>({
      name: NAME,
      initial: Watch.initial,
      wakesOn: ["tool.end"],
      apply,
    })
    deliveries.beforeTaking(follower.catchUp)
  }),
)
