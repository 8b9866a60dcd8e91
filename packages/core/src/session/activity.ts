export * as Activity from "./activity"
import type { Event } from "@tenure/schema/event"

const MAX_CALLS_IN_FLIGHT = 256
const MAX_ENDED_CALLS = 8

/** What one session is doing, as far as its events tell. They may come late and out of order. */
export interface State {
  /** The last prompt, step or tool call. */
  readonly active_at: number
  /** The last start or end of a step. */
  readonly step_at: number
  readonly stepping: boolean
  readonly calls: readonly { readonly id: string; readonly at: number }[]
  /** Calls whose end overtook their start. */
  readonly ended: readonly string[]
  /** Open permission requests and questions. */
  readonly waits: number
  /** The last end of a turn. What started before it is not in flight. */
  readonly settled_at: number
}

export const initial: State = {
  active_at: 0,
  step_at: 0,
  stepping: false,
  calls: [],
  ended: [],
  waits: 0,
  settled_at: 0,
}

export const touch = (state: State, at: number): State => ({ ...state, active_at: Math.max(state.active_at, at) })

export const settle = (state: State, at: number): State => ({
  ...state,
  stepping: state.stepping && state.step_at > at,
  calls: state.calls.filter((call) => call.at > at),
  waits: 0,
  settled_at: Math.max(state.settled_at, at),
})

function step(state: State, at: number, stepping: boolean): State {
  return at < state.step_at ? state : { ...state, step_at: at, stepping: stepping && at >= state.settled_at }
}

function startCall(state: State, id: string, at: number): State {
  if (state.ended.includes(id)) return { ...state, ended: state.ended.filter((ended) => ended !== id) }
  if (at < state.settled_at) return state
  return { ...state, calls: [...state.calls.filter((call) => call.id !== id), { id, at }].slice(-MAX_CALLS_IN_FLIGHT) }
}

function endCall(state: State, id: string): State {
  const calls = state.calls.filter((call) => call.id !== id)
  const ended = calls.length < state.calls.length ? state.ended : [...state.ended, id].slice(-MAX_ENDED_CALLS)
  // Not every host reports the user's answer, but no wait outlasts the calls it was for.
  return { ...state, calls, ended, waits: Math.min(state.waits, calls.length) }
}

export function next(state: State, event: Event.Info, at: number): State {
  switch (event.type) {
    case "prompt":
      return { ...touch(state, at), waits: 0 }
    case "step.start":
      return step(touch(state, at), at, true)
    case "step.end":
      return event.purpose === "title" ? state : step(touch(state, at), at, false)
    case "tool.start":
      return startCall(touch(state, at), event.call, at)
    case "tool.end":
      return endCall(touch(state, at), event.call)
    case "wait.start":
      return { ...state, waits: state.waits + 1 }
    case "wait.end": {
      // The calls run from now, however long the user took.
      const calls = state.calls.map((call) => ({ ...call, at: Math.max(call.at, at) }))
      return { ...touch(state, at), calls, waits: Math.max(0, state.waits - 1) }
    }
    case "turn.end":
    case "end":
      return settle(state, at)
    default:
      return state
  }
}

/** When the newest work in flight began; undefined with none, or when all of it waits for the user. */
export function busySince(state: State, waits: number): number | undefined {
  if (waits > 0 && state.calls.length <= waits) return undefined
  const starts = [...state.calls.map((call) => call.at), ...(state.stepping ? [state.step_at] : [])]
  return starts.length > 0 ? Math.max(...starts) : undefined
}
