export * as ContextSettings from "./settings"
import { Key } from "../setting/key"

export const pruneTools = Key.toggle(
  "prune_tools",
  true,
  "Hide the tools that a project does not use, until the agent asks for one.",
)
export const trimOutput = Key.toggle("trim_output", true, "Trim noise and repeats from tool output as it arrives.")
export const maskOutput = Key.toggle(
  "mask_output",
  true,
  "Mask old tool output in batches, when that pays for the cache's rewrite.",
)
export const cacheLifetimeMs = Key.number(
  "cache_lifetime_ms",
  undefined,
  "How long your provider keeps an unused prompt cache, where Tenure does not know.",
  { floor: 1000 },
)
export const holdoutShare = Key.number(
  "holdout_share",
  0,
  "The share of new sessions, from 0 to 1, whose context is left untouched so that the saving can be measured.",
  { max: 1 },
)

export const keys = [pruneTools, trimOutput, maskOutput, cacheLifetimeMs, holdoutShare]
