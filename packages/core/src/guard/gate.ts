export * as Gate from "./gate"
import type { ToolCall } from "../call/tool-call"
import type { Replay } from "../replay/replay"
import { Progress } from "./progress"
import { Rules } from "./rules"
import { Seen } from "./seen"
import { Trace } from "./trace"

const RECENT_CALLS = 40
/** Polling is no loop, until it has seen no change for this long. */
const MAX_IDLE_POLLS = 120
/** How many fresh calls in a row show that an agent is moving again. An exact repeat is over with the first. */
const RECOVERY_CALLS = 4

/** A stretch in which the agent looks stuck, with the latest thing found in it. */
export interface Suspicion extends Rules.Finding {
  /** The calls at which a rule first and last held. */
  readonly since: number
  readonly last: number
  readonly freshCalls: number
}

/** Of a fixed size, and plain JSON. */
export interface State {
  readonly calls: number
  readonly recent: ReadonlyArray<Progress.Info>
  readonly seen: Seen.State
  /** The last call only let time pass. */
  readonly waited: boolean
  readonly idlePolls: number
  readonly suspicion?: Suspicion
}

export const initial: State = { calls: 0, recent: [], seen: Seen.empty, waited: false, idlePolls: 0 }

/** After a user's prompt or a compaction, it is right to do and read things again. */
export const forget = (state: State): State => ({ ...initial, calls: state.calls })

/** The suspicion, when it still stands and a call after the first `calls` gave cause for it. */
export const alarm = ({ suspicion }: State, calls: number): Suspicion | undefined =>
  suspicion && suspicion.last > calls ? suspicion : undefined

/** Takes in one finished call. Calls that one model request made share a `step`. */
export function next(before: State, call: ToolCall.Info, step: number): State {
  const { trace, seen } = Trace.of(call, step, before.seen)
  const state = { ...before, seen, calls: before.calls + 1 }
  if (isPoll(before, trace)) return poll(state, trace)
  // The agent had not seen the first result when it asked again.
  if (
    before.recent.some(
      (other) => other.step === step && (other.key === trace.key || (trace.failure && other.failure === trace.failure)),
    )
  )
    return state
  const rated = Progress.rate(before.recent, trace)
  const recent = [...before.recent, rated].slice(-RECENT_CALLS)
  const finding = Rules.check(recent)
  const suspicion = finding ? suspect(state, finding) : relieve(state.suspicion, rated)
  return { ...state, recent, suspicion, waited: false, idlePolls: 0 }
}

/** A wait, or a repeat right after one. A wait that follows an edit is there to check that edit. */
function isPoll({ recent, waited }: State, trace: Trace.Info): boolean {
  if (trace.role === "wait") return recent.at(-1)?.role !== "change"
  return waited && trace.role !== "change" && recent.some((other) => other.key === trace.key)
}

function poll(state: State, trace: Trace.Info): State {
  const idlePolls = trace.stale === 1 ? state.idlePolls + 1 : 0
  const evidence = `${idlePolls} calls in a row waited and saw no change, last ${Rules.quote(trace)}`
  // An agent that has taken to waiting has left whatever loop it was in.
  const suspicion = idlePolls >= MAX_IDLE_POLLS ? suspect(state, { rule: "wait", evidence }) : undefined
  return { ...state, idlePolls, suspicion, waited: trace.role === "wait" }
}

function suspect({ suspicion, calls }: State, finding: Rules.Finding): Suspicion {
  return { ...finding, since: suspicion?.since ?? calls, last: calls, freshCalls: 0 }
}

function relieve(suspicion: Suspicion | undefined, call: Progress.Info): Suspicion | undefined {
  if (!suspicion || call.solved) return undefined
  const freshCalls = Rules.isFresh(call) || !call.again ? suspicion.freshCalls + 1 : 0
  const needed = suspicion.rule === "cycle" || suspicion.rule === "repeat" ? 1 : RECOVERY_CALLS
  return freshCalls >= needed ? undefined : { ...suspicion, freshCalls }
}

export const replay: Replay.GuardPart = () => {
  let state = initial
  return ({ calls, index }) => {
    state = calls.reduce((folded, call) => next(folded, call, index), state)
    return state.suspicion?.evidence
  }
}
