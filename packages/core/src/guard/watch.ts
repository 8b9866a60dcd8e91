export * as Watch from "./watch"
import type { Event } from "@tenure/schema/event"
import { Pairs } from "../call/pairs"
import { Parcel } from "../delivery/parcel"
import { Excerpt } from "./excerpt"
import { Gate } from "./gate"

const TASK_CHARS = 400

/** The gate as a fold over a live session's events. */
export interface State {
  readonly gate: Gate.State
  readonly pairs: Pairs.State
  /** The two ends of the user's latest prompt. */
  readonly task: string
}

export const initial: State = { gate: Gate.initial, pairs: Pairs.initial, task: "" }

export function next(state: State, event: Event.Info): State {
  const { state: pairs, finished } = Pairs.next(state.pairs, event)
  const task = event.type === "prompt" ? Excerpt.line(event.text, TASK_CHARS) : state.task
  if (finished) return { pairs, task, gate: Gate.next(state.gate, finished.call, finished.step) }
  const afresh = event.type === "prompt" || event.type === "compaction" || Parcel.halts(event)
  return { pairs, task, gate: afresh ? Gate.forget(state.gate) : state.gate }
}
