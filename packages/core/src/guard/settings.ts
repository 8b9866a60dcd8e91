export * as GuardSettings from "./settings"
import { Schema } from "effect"
import { Key } from "../setting/key"

export const enabled = Key.toggle("loop_guard", true, "Watch for an agent that is stuck, and nudge it.")
export const nudges = Key.number("guard_nudges", 3, "The most nudges between two prompts of yours.", { max: 100 })
export const delivery = Key.schema(
  "guard_delivery",
  "steer" as const,
  "When a nudge arrives: steer (with the agent's next request) or queue (once it is idle).",
  Schema.Literals(["steer", "queue"]),
)
export const stopAfter = Key.number(
  "guard_stop_after",
  0,
  "Interrupt an agent that ignored this many nudges. 0 never does.",
)
export const budgetUsd = Key.number(
  "session_budget_usd",
  0,
  "Interrupt a session once it has cost this much. 0 never does.",
)

export const keys = [enabled, nudges, delivery, stopAfter, budgetUsd]
