export * as Heap from "./heap"
import { Effect } from "effect"

const EASY_BYTES = 150e6
const MAX_GROWTH_BYTES = 12e6

let collectedAt = 0

/** For a long run of bulk work. With memory to spare, Bun lets hundreds of megabytes of garbage pile up. */
export const tidy: Effect.Effect<void> = Effect.sync(() => {
  if (process.memoryUsage.rss() < Math.max(EASY_BYTES, collectedAt + MAX_GROWTH_BYTES)) return
  Bun.gc(true)
  collectedAt = process.memoryUsage.rss()
})
