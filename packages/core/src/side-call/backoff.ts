export * as Backoff from "./backoff"
import type { Call } from "./call"

const FIRST_PAUSE_MS = 30_000
const MAX_PAUSE_MS = 3_600_000

export type Past = Pick<Call.Row, "purpose" | "state" | "failure" | "ended_at">

/**
 * When Tenure may next send a call of its own to a model, given the latest calls to it, newest first.
 * A refusal pauses every purpose. A useless answer pauses only its own, since another prompt may do better.
 */
export function until(latest: readonly Past[], purpose: string): number {
  const relevant = latest.filter(
    (call) => call.ended_at !== null && (call.failure !== "unusable" || call.purpose === purpose),
  )
  const firstGood = relevant.findIndex((call) => call.state === "answered")
  const failures = firstGood < 0 ? relevant.length : firstGood
  return failures === 0 ? 0 : relevant[0]!.ended_at! + Math.min(MAX_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1))
}
