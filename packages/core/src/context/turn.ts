export * as Turn from "./turn"
import { Marker } from "@tenure/rules/marker"
import type { Context } from "@tenure/schema/context"
import type { Cut } from "@tenure/schema/cut"
import type { Tool } from "@tenure/schema/tool"
import { FromEvent } from "../call/from-event"
import { Course } from "./course"
import type { Output } from "./output"
import { Tally } from "./saving/tally"
import { View } from "./view"

export interface Rules {
  readonly trim: View.Options | undefined
  /** Absent when nothing is to be masked. */
  readonly mask: Course.Terms | undefined
}

export interface Result {
  readonly cuts: Cut.Info[]
  readonly shares: Course.Info["shares"]
}

/** Takes a host's request through its session's course. */
export function take(
  course: Course.Info,
  request: Pick<Context.Request, "outputs" | "step" | "tail_chars">,
  rules: Rules,
): Result {
  const trimmed: Output.Info[] = []
  for (const output of request.outputs) {
    const arrival = arrivalOf(output)
    const fresh = !output.sent && output.text !== undefined
    const taken =
      fresh && rules.trim ? View.trim(course.view, arrival, rules.trim) : View.adopt(course.view, arrival, output.cut)
    Course.extend(course, taken, output.sent)
    if (fresh && taken.cut) trimmed.push(taken)
    // When the latest batch was is not known after a restart, so the next one waits as if it had been now.
    if (output.cut?.masked_from !== undefined) course.batchStep = request.step
  }
  const { masked, shares } = Course.request(course, request.step, request.tail_chars, rules.mask)
  return { cuts: [...masked, ...trimmed].map((output) => output.cut!), shares }
}

/** What hiding tools does for a request of `chars`, with all that Tenure adds for the way back. */
export function toolsShare(
  offers: ReadonlyArray<Tool.Offer>,
  hidden: ReadonlyArray<string>,
  returned: boolean,
  chars: number,
): Tally.Share {
  const names = new Set(hidden)
  return {
    ...Tally.none(),
    savedChars: offers.reduce((total, offer) => total + (names.has(offer.name) ? offer.chars : 0), 0),
    addedChars: Marker.RECALL_TOOL_CHARS + Marker.hidden(hidden).length,
    rewrittenChars: returned ? chars : 0,
    recalls: Number(returned),
  }
}

function arrivalOf({ ref, step, gap_chars, chars, tool, input, text }: Context.Output): View.Arrival {
  const call = FromEvent.toolCall({ tool, input: (input ?? null) as FromEvent.Start["input"] }, { output: text ?? "" })
  return { ref, step, gapChars: gap_chars, call, unreadChars: text === undefined ? chars : undefined }
}
