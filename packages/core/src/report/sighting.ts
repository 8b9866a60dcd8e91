export * as Sighting from "./sighting"
import { Splice } from "@tenure/rules/splice"
import type { Event } from "@tenure/schema/event"
import { Failure } from "../call/failure"
import { Pairs } from "../call/pairs"
import { View } from "../context/view"
import { Gate } from "../guard/gate"

/** A finished tool call, as far as its waste goes. */
export interface Info {
  readonly at: number
  readonly tool: string
  /** Of its whole output. */
  readonly chars: number
  /** What trimming would have taken off. */
  readonly trimmedChars: number
  /** For a repeat that the guard takes for part of a loop, the call at which that loop began. */
  readonly loop?: number
  /** The signature of a failure that said what was wrong. */
  readonly failure?: string
}

/** Takes one session's events in turn. */
export function watcher(trims: boolean): (event: Event.Info, at: number) => Info | undefined {
  const join = Pairs.joiner()
  let gate = Gate.initial
  let view = View.make()
  return (event, at) => {
    if (event.type === "prompt" || event.type === "compaction") gate = Gate.forget(gate)
    if (event.type === "compaction") view = View.make()
    const finished = join(event)
    if (!finished) return undefined
    const { id, call, step } = finished
    gate = Gate.next(gate, call, step)
    const failure = Failure.of(call)
    const shown = trims
      ? View.trim(view, { ref: Splice.ref(id), step, gapChars: 0, call }, { pointers: true })
      : undefined
    return {
      at,
      tool: call.name,
      chars: (event.type === "tool.end" && event.output_chars) || call.output.length,
      trimmedChars: shown ? shown.chars - shown.shownChars : 0,
      loop: gate.recent.at(-1)?.again ? gate.suspicion?.since : undefined,
      failure: failure?.line ? failure.signature : undefined,
    }
  }
}
