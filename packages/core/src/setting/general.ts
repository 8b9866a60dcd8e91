export * as General from "./general"
import { Price } from "../price/price"
import { Key } from "./key"

export const shadow = Key.toggle("shadow", false, "Decide and record, but never act or spend.")
export const idleExitMs = Key.number(
  "idle_exit_ms",
  24 * 3_600_000,
  "A service that was started on demand ends after this long unused. 0 keeps it running.",
)
export const prices = Key.json("prices", {}, "Your own prices, as JSON by model, in USD per million tokens.", Price.Own)

export const keys = [shadow, idleExitMs, prices]
