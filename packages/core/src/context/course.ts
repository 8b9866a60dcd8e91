export * as Course from "./course"
import type { Batch } from "./mask/batch"
import { Horizon } from "./mask/horizon"
import { Mask } from "./mask/mask"
import type { Output } from "./output"
import { View } from "./view"

/** One session from request to request. The live path and replay both go through it. */
export interface Info {
  readonly view: View.Info
  /** The length of the request up to the end of its last output, as shown. */
  end: number
  /** The length of the previous request, as shown. */
  cachedChars: number
  batchStep: number
}

export interface Terms {
  readonly weights: Batch.Weights
  readonly cold: boolean
  /** How many requests the project's latest sessions made. */
  readonly lengths: ReadonlyArray<number>
}

export function make(): Info {
  return { view: View.make(), end: 0, cachedChars: 0, batchStep: -Infinity }
}

/** Counts in an output that the view has just taken. */
export function extend(course: Info, output: Output.Info): Output.Info {
  course.end += output.gapChars + output.shownChars
  return output
}

/** Settles the request for `step`, which has `tailChars` after its last output. Without terms nothing is masked. */
export function request(course: Info, step: number, tailChars: number, terms: Terms | undefined): Mask.Result {
  const due = terms !== undefined && (terms.cold || step - course.batchStep >= Mask.REST_STEPS)
  const batch = due
    ? Mask.run(course.view, step, course.end, {
        weights: terms.weights,
        cold: terms.cold,
        remaining: Horizon.remaining(terms.lengths, step),
        chars: course.end + tailChars,
        cachedChars: course.cachedChars,
      })
    : Mask.none
  for (const output of batch.outputs) course.end -= output.cut!.masked_from! - output.shownChars
  if (batch.outputs.length > 0) course.batchStep = step
  course.cachedChars = course.end + tailChars
  return batch
}
