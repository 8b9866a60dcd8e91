export * as RetentionSettings from "./settings"
import { Key } from "../setting/key"

export const days = Key.number(
  "retention_days",
  30,
  "Prompts, tool calls and side calls' texts are dropped this many days after their hand-over. 0 keeps them.",
  { max: 36_500 },
)
export const keys = [days]
