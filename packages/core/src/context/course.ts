export * as Course from "./course"
import type { Batch } from "./mask/batch"
import { Horizon } from "./mask/horizon"
import { Mask } from "./mask/mask"
import type { Output } from "./output"
import { Tally } from "./saving/tally"
import { View } from "./view"

/** One session from request to request. The live path and replay both go through it. */
export interface Info {
  readonly view: View.Info
  /** The length of the request up to the end of its last output, as shown. */
  end: number
  /** The length of the latest request, as shown. */
  cachedChars: number
  batchStep: number
  /** Of the request that is being made up. */
  shares: Pick<Tally.Shares, "trim" | "mask">
}

export interface Terms {
  readonly weights: Batch.Weights
  readonly cold: boolean
  /** How many requests the project's latest sessions made. */
  readonly lengths: ReadonlyArray<number>
}

export interface Settled {
  readonly masked: ReadonlyArray<Output.Info>
  readonly shares: Info["shares"]
}

export function make(): Info {
  const shares = { trim: Tally.none(), mask: Tally.none() }
  return { view: View.make(), end: 0, cachedChars: 0, batchStep: -Infinity, shares }
}

/** About how much text the course holds: a trimmed output is held whole, a masked one not at all. */
export function heldChars({ end, shares }: Info): number {
  return end + shares.trim.savedChars
}

/** Counts in an output that the view has just taken. One that was `sent` before is in the cache. */
export function extend(course: Info, output: Output.Info, sent: boolean = false): Output.Info {
  const { trim, mask } = course.shares
  const trimmedTo = output.cut?.masked_from ?? output.shownChars
  course.end += output.gapChars + output.shownChars
  trim.savedChars += output.chars - trimmedTo
  mask.savedChars += trimmedTo - output.shownChars
  const blamed = output.undoes && course.shares[output.undoes]
  if (blamed) blamed.addedChars += output.shownChars
  if (sent) {
    course.cachedChars = course.end
    return output
  }
  trim.freshChars += output.chars - trimmedTo
  if (blamed) {
    blamed.freshAddedChars += output.shownChars
    blamed.recalls++
  }
  return output
}

/** Settles the request for `step`, which has `tailChars` after its last output. Without terms nothing is masked. */
export function request(course: Info, step: number, tailChars: number, terms: Terms | undefined): Settled {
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
  const { shares } = course
  shares.mask.savedChars += batch.savedChars
  shares.mask.rewrittenChars = batch.rewrittenChars
  if (batch.outputs.length > 0) course.batchStep = step
  course.end -= batch.savedChars
  course.cachedChars = course.end + tailChars
  course.shares = { trim: Tally.carried(shares.trim), mask: Tally.carried(shares.mask) }
  return { masked: batch.outputs, shares }
}
