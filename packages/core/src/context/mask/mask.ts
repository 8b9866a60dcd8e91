export * as Mask from "./mask"
import { Output } from "../output"
import { Sight } from "../trim/sight"
import type { View } from "../view"
import { Batch } from "./batch"
import { Need } from "./need"
import { Stub } from "./stub"

/** After a batch, the request is left alone for this many steps. */
export const REST_STEPS = 4
const MIN_SAVED_CHARS = 300

/** Past this age the chance falls off. */
const FADING_STEPS = 20
const CAUTION_PER_RECALL = 0.5
/** A pause that outlasts the cache mostly ends the piece of work that the outputs were for. */
const CAUTION_AFTER_PAUSE = 0.15

export interface Result {
  readonly outputs: ReadonlyArray<Output.Info>
  readonly savedChars: number
  /** The length of what stays but has to be written to the cache again. */
  readonly rewrittenChars: number
}

export const none: Result = { outputs: [], savedChars: 0, rewrittenChars: 0 }

interface Candidate extends Batch.Candidate {
  readonly output: Output.Info
}

/** Masks a batch of old outputs if that pays. `end` is where the last output ends in the request for `step`. */
export function run(view: View.Info, step: number, end: number, outlook: Batch.Outlook): Result {
  const chosen = Batch.choose(candidates(view, step, end, outlook), outlook)
  if (chosen.length === 0) return none
  let saved = 0
  // Latest first, so that an output which is masked no longer pins what it pointed to.
  for (const { output } of chosen) saved += mask(view, output)
  return {
    outputs: chosen.map(({ output }) => output),
    savedChars: saved,
    rewrittenChars: outlook.cold ? 0 : Math.max(0, outlook.cachedChars - chosen.at(-1)!.offset - saved),
  }
}

function candidates(view: View.Info, step: number, end: number, outlook: Batch.Outlook): Candidate[] {
  const found: Candidate[] = []
  const leaving = new Set<Output.Info>()
  // An agent that keeps asking for masked output is not the usual one.
  const caution = (1 + view.unmasked * CAUTION_PER_RECALL) * (outlook.cold ? CAUTION_AFTER_PAUSE : 1)
  let offset = end
  for (let at = view.outputs.length - 1; at >= 0; offset -= view.outputs[at--]!.gapChars) {
    const output = view.outputs[at]!
    offset -= output.shownChars
    if (!output.sheet || output.shownChars < MIN_SAVED_CHARS) continue
    const { keptSteps, recallChance } = Need.of(view, output)
    if (output.step >= step - keptSteps) continue
    let savedChars = output.shownChars - output.digest!.chars
    for (const { holder, chars } of output.pins) if (holder.cut?.targets && !leaving.has(holder)) savedChars -= chars
    const candidate = {
      output,
      offset,
      savedChars,
      wholeChars: output.chars,
      recallChance: recallChance * Math.min(1, FADING_STEPS / (step - output.step)) * caution,
    }
    if (savedChars < MIN_SAVED_CHARS || Batch.worth(candidate, outlook) <= 0) continue
    found.push(candidate)
    leaving.add(output)
  }
  return found
}

/** The lines that pointers lead to stay. Returns how much shorter the output has become. */
function mask(view: View.Info, output: Output.Info): number {
  const kept = new Set(output.digest!.lines)
  for (const { holder, row, count } of output.pins)
    for (let at = row; holder.cut?.targets && at < row + count; at++) kept.add(at)
  const { ref, chars, shownChars } = output
  Output.show(output, {
    ref,
    chars,
    splices: Stub.splices(output.sheet!, ref, output.digest!, kept),
    masked_from: shownChars,
  })
  Sight.narrow(view.index, output.source, kept)
  output.sheet = undefined
  return shownChars - output.shownChars
}
