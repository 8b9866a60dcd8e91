export * as Need from "./need"
import type { Output } from "../output"
import { Genre } from "../trim/genre"
import type { View } from "../view"

/** How much use an agent still has for an output. */
export interface Info {
  /** That it asks for the output again once it is masked. */
  readonly recallChance: number
  /** The output stays whole while it is among those of this many latest steps. */
  readonly keptSteps: number
}

/** For what only led the agent to its next call, or has been read again. */
const SPENT_STEPS = 2
const WORKING_STEPS = 3

const NEED = {
  /** A later read shows the same lines. */
  superseded: { recallChance: 0.02, keptSteps: SPENT_STEPS },
  listing: { recallChance: 0.05, keptSteps: SPENT_STEPS },
  hits: { recallChance: 0.1, keptSteps: SPENT_STEPS },
  /** A long read, after which the agent read the part that it was looking for. */
  narrowed: { recallChance: 0.1, keptSteps: SPENT_STEPS },
  log: { recallChance: 0.05, keptSteps: WORKING_STEPS },
  /** Lines of files other than those it edits, read before its latest edit. */
  passed: { recallChance: 0.2, keptSteps: WORKING_STEPS },
  /** Lines of a file that it edits, or read for an edit which it has not made yet. */
  working: { recallChance: 0.25, keptSteps: WORKING_STEPS },
  /** It has asked for this once already. */
  recalled: { recallChance: 1, keptSteps: WORKING_STEPS },
} satisfies Record<string, Info>

/** A host's edit tool has to be given the old lines word for word, so what its read tool showed is missed more. */
const QUOTED_FACTOR = 2.5

export function of(view: View.Info, output: Output.Info): Info {
  const genre = output.sheet?.genre
  if (output.undoes) return NEED.recalled
  if (output.superseded) return NEED.superseded
  if (genre === "listing") return NEED.listing
  if (!Genre.holdsFileLines(genre)) return NEED.log
  if (output.scope === "hits") return NEED.hits
  const passed = view.editStep > output.step && !(output.path !== undefined && view.edited.has(output.path))
  const need = output.narrowed ? NEED.narrowed : passed ? NEED.passed : NEED.working
  return genre === "view" ? { ...need, recallChance: need.recallChance * QUOTED_FACTOR } : need
}
