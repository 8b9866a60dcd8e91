export * as Heap from "./heap"
import { Effect } from "effect"

const AIM_BYTES = 165e6
/** A service that needs more than the aim is not collected over and over. */
const MIN_GROWTH_BYTES = 20e6

let collectedAt = 0

/** Call it before each step of bulk work. With memory to spare, Bun lets hundreds of megabytes of garbage pile up. */
export const makeRoom = (bytes: number): Effect.Effect<void> =>
  Effect.sync(() => {
    if (process.memoryUsage.rss() < Math.max(AIM_BYTES - bytes, collectedAt + MIN_GROWTH_BYTES)) return
    Bun.gc(true)
    collectedAt = process.memoryUsage.rss()
  })
