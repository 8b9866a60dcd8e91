export * as Pairs from "./pairs"
import type { Event } from "@tenure/schema/event"
import { FromEvent } from "./from-event"
import type { ToolCall } from "./tool-call"

const MAX_OPEN_CALLS = 64

interface Half {
  readonly id: string
  readonly step: number
  readonly start?: FromEvent.Start
  readonly end?: FromEvent.End
}

/** Joins the start and the end of each call, in whichever order they come. Plain JSON. */
export interface State {
  readonly open: ReadonlyArray<Half>
  readonly step: number
  /** A model request has started and not ended, so the calls that start now are all its own. */
  readonly stepping: boolean
}

export interface Finished {
  readonly id: string
  readonly call: ToolCall.Info
  /** Equal for the calls that one model request made. */
  readonly step: number
}

export const initial: State = { open: [], step: 0, stepping: false }

export function next(state: State, event: Event.Info): { readonly state: State; readonly finished?: Finished } {
  switch (event.type) {
    case "step.start":
      return { state: { ...state, step: state.step + 1, stepping: true } }
    case "step.end":
      return { state: event.purpose === "title" ? state : { ...state, stepping: false } }
    case "turn.end":
    case "end":
      return { state: { ...state, stepping: false } }
    case "tool.start": {
      // Where a host does not report its requests, each call counts as one.
      const step = state.stepping ? state.step : state.step + 1
      return join({ ...state, step }, { id: event.call, step, start: { tool: event.tool, input: event.input } })
    }
    case "tool.end":
      return join(state, {
        id: event.call,
        step: state.step,
        end: { output: event.output, exit: event.exit, error: event.error },
      })
    default:
      return { state }
  }
}

function join(state: State, half: Half): ReturnType<typeof next> {
  const known = state.open.find(({ id }) => id === half.id)
  const whole = { ...known, ...half, step: known?.start ? known.step : half.step }
  const others = state.open.filter((other) => other !== known)
  if (!whole.start || !whole.end) return { state: { ...state, open: [...others, whole].slice(-MAX_OPEN_CALLS) } }
  return {
    state: { ...state, open: others },
    finished: { id: half.id, call: FromEvent.toolCall(whole.start, whole.end), step: whole.step },
  }
}

/** Takes one session's events in turn, for a reader that keeps no checkpoint. */
export function joiner(): (event: Event.Info) => Finished | undefined {
  let state = initial
  return (event) => {
    const result = next(state, event)
    state = result.state
    return result.finished
  }
}

/** The finished calls among these events. */
export function calls(events: ReadonlyArray<Event.Info>): ToolCall.Info[] {
  const take = joiner()
  return events.flatMap((event) => take(event)?.call ?? [])
}
