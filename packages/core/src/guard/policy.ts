export * as Policy from "./policy"
import type { Flag } from "@tenure/schema/flag"
import type { Parcel } from "../delivery/parcel"
import type { Gate } from "./gate"
import { Rules } from "./rules"
import { Verdict } from "./verdict"

/** How long an agent gets to act on a nudge, and the least between two flags. */
const GRACE_CALLS = 8
/** The least until the judge is asked again about a stretch that it let go. The pause then doubles. */
const RETRIAL_CALLS = 20

export interface Past {
  readonly id: string
  readonly call: number
  readonly rule: Flag.Rule
  readonly outcome: Flag.Outcome
}

export interface Situation {
  readonly suspicion: Gate.Suspicion
  /** The session's latest flags, oldest first. */
  readonly flags: ReadonlyArray<Past>
  /** What was sent since the user's last prompt. */
  readonly sent: ReadonlyArray<Parcel.Row>
  /** The session's tool calls, as `Parcel.Row` counts them. */
  readonly calls: number
  readonly allowance: number
  readonly stopAfter: number
}

const ofThisStretch = ({ flags, suspicion }: Situation): Past[] => flags.filter((flag) => flag.call >= suspicion.since)

const nudgesLeft = ({ sent, allowance }: Situation): boolean =>
  sent.filter((row) => row.text !== null && row.state !== "dropped").length + 1 <= allowance

/** What follows when a rule holds at the latest call. Mostly nothing, since something is under way already. */
export function onAlarm(situation: Situation): Flag.Outcome | undefined {
  const { suspicion, flags, sent, stopAfter } = situation
  const last = flags.at(-1)
  const since = last ? suspicion.last - last.call : Infinity
  if (last && last.call >= suspicion.since) return inStretch(situation, last, since)
  const userKnows = sent.some((row) => row.mode === "notice" && flags.some((flag) => flag.id === row.id))
  if (userKnows && !nudgesLeft(situation) && stopAfter === 0) return undefined
  return since >= GRACE_CALLS ? "judging" : undefined
}

function inStretch(situation: Situation, last: Past, since: number): Flag.Outcome | undefined {
  const { suspicion } = situation
  switch (last.outcome) {
    case "judging":
    case "reported":
      return undefined
    case "nudged":
      return afterNudge(situation, last, since)
    case "stopped":
      return since >= GRACE_CALLS ? "stopped" : undefined
    default:
      if (last.outcome === "unjudged" && Rules.isCertain(suspicion)) return speak(situation)
      return since >= Math.max(RETRIAL_CALLS, last.call - suspicion.since) ? "judging" : undefined
  }
}

function afterNudge(situation: Situation, last: Past, since: number): Flag.Outcome | undefined {
  const { sent, calls, stopAfter } = situation
  const nudge = sent.find((row) => row.id === last.id)
  if (!nudge || nudge.state === "dropped") return since >= GRACE_CALLS ? "judging" : undefined
  // A queued nudge never reaches an agent that does not pause, which must not outlast the limits.
  const waited = nudge.taken_calls === null ? since >= RETRIAL_CALLS : calls - nudge.taken_calls >= GRACE_CALLS
  if (!waited) return undefined
  if (stopAfter === 0) return "reported"
  return ofThisStretch(situation).filter((flag) => flag.outcome === "nudged").length >= stopAfter
    ? "stopped"
    : speak(situation)
}

/** What follows the judge's answer, or the lack of one, for an agent that has not recovered. */
export function onVerdict(situation: Situation, verdict: Flag.Verdict | undefined): Flag.Outcome {
  if (verdict) return Verdict.convicts(verdict) ? speak(situation) : "spared"
  return Rules.isCertain(situation.suspicion) ? speak(situation) : "unjudged"
}

function speak(situation: Situation): Flag.Outcome {
  if (nudgesLeft(situation)) return "nudged"
  return situation.stopAfter > 0 ? "stopped" : "reported"
}
