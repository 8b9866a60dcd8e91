export * as FactSettings from "./settings"
import { General } from "../setting/general"
import { Key } from "../setting/key"
import type { Values } from "../setting/values"
import { Briefing } from "./briefing"

export const enabled = Key.toggle("facts", true, "Give each session the facts of its project.")
export const learning = Key.toggle("fact_learning", true, "Learn facts from each hand-over.")
export const proposer = Key.toggle("fact_proposer", true, "Let a side call word the facts that no template fits.")
export const fixes = Key.toggle("fact_fixes", true, "Append the fix to the result of a known failure.")
export const tokens = Key.number(
  "fact_tokens",
  Briefing.DEFAULT_TOKENS,
  "The most tokens of facts that a session starts with.",
  { max: 4000 },
)

export const areGiven = (values: Values.Interface): boolean => values.get(enabled) && !values.get(General.shadow)

export const keys = [enabled, learning, proposer, fixes, tokens]
