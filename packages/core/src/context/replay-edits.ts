export * as ReplayEdits from "./replay-edits"
import { Splice } from "@tenure/rules/splice"
import type { Replay } from "../replay/replay"
import { Course } from "./course"
import { Batch } from "./mask/batch"
import { Horizon } from "./mask/horizon"
import type { Output } from "./output"
import { View } from "./view"

/** Recorded runs have no times, so the cache counts as warm throughout. */
export function make(
  parts: { readonly trim: boolean; readonly mask: boolean } = { trim: true, mask: true },
): Replay.EditsPart {
  const projects = new Map<string, Array<{ steps: number }>>()
  return (run) => {
    const earlier = (projects.get(run.project) ?? []).slice(-Horizon.SESSIONS)
    const own = { steps: 0 }
    projects.set(run.project, [...earlier, own])
    const terms = { weights: Batch.USUAL_WEIGHTS, cold: false, lengths: earlier.map(({ steps }) => steps) }
    const course = Course.make()
    const places = new Map<Output.Info, { step: number; call: number; text: string }>()
    let gapChars = run.promptChars
    Course.request(course, 0, gapChars, undefined)

    return ({ index, textChars, calls }) => {
      own.steps = index + 1
      gapChars += calls.reduce((total, call) => total + call.name.length + call.input.length, textChars)
      const arrived = calls.map((call, at) => {
        const arrival = { ref: Splice.ref(`${index}.${at}`), step: index, gapChars, call }
        const output = parts.trim
          ? View.trim(course.view, arrival, { pointers: true })
          : View.adopt(course.view, arrival, undefined)
        places.set(output, { step: index, call: at, text: call.output })
        gapChars = 0
        return Course.extend(course, output)
      })
      const masked = Course.request(course, index + 1, gapChars, parts.mask ? terms : undefined).masked
      return [...masked, ...arrived].flatMap((output) => {
        const place = places.get(output)!
        return output.cut ? [{ ...place, text: Splice.apply(place.text, output.cut.splices) }] : []
      })
    }
  }
}
