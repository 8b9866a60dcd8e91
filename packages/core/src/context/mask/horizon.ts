export * as Horizon from "./horizon"

/** What is assumed of a project with no history, and how many sessions that assumption counts for. */
const PRIOR_STEPS = 20
const PRIOR_SESSIONS = 2
/** Further ahead, a compaction will have removed what a batch masks now. */
const MAX_STEPS = 100

/** How many of a project's latest sessions tell how long the next one goes on. */
export const SESSIONS = 50

/** How many more requests a session is likely to make, going by the earlier ones that got as far. */
export function remaining(lengths: ReadonlyArray<number>, steps: number): number {
  const rests = lengths.filter((length) => length > steps).map((length) => Math.min(length - steps, MAX_STEPS))
  // A session that has outlived all the others tends to go on.
  const prior = Math.min(Math.max(PRIOR_STEPS, steps / 3), MAX_STEPS)
  return rests.reduce((total, rest) => total + rest, prior * PRIOR_SESSIONS) / (rests.length + PRIOR_SESSIONS)
}
