export * as Lag from "./lag"
import type { Team } from "@tenure/schema/team"

/** Half the shortest quiet window. A request's own time on the way stays below it. */
const TOLERANCE_MS = 5000

/** How far a machine's clock is behind. The last figure stands while it is near, so that events keep their order. */
export function of({ sent_at, lag_ms = 0 }: Pick<Team.Batch, "sent_at" | "lag_ms">, now: number): number {
  const measured = now - (sent_at ?? now)
  return [lag_ms, 0].find((known) => Math.abs(measured - known) < TOLERANCE_MS) ?? measured
}
