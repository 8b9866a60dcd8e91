export * as Wording from "./wording"
import type { Flag } from "@tenure/schema/flag"
import type { Progress } from "./progress"
import { Rules } from "./rules"

const TRIED_WITHIN_CALLS = 12
const MAX_TRIED = 4

const ADVICE: Record<Flag.Remedy, string> = {
  diagnose: "Read the failure closely and find its cause before you run it again.",
  environment: "The obstacle seems to be a missing tool, path or permission. Check that, or take another way.",
  reread: "Read the file as it is now before you edit it again.",
  act: "You already have what these calls can tell you. Use it, and take the next step.",
  rethink: "Say what you have learnt from these attempts, and try a different approach.",
  ask: "Stop, and tell the user what blocks you.",
}

/** Made of fixed sentences, counts and the agent's own calls: nothing a tool printed, and nothing the judge wrote. */
export function nudge(
  { evidence }: Rules.Finding,
  recent: ReadonlyArray<Progress.Info>,
  remedy: Flag.Remedy = "rethink",
): string {
  const attempts = recent
    .slice(-TRIED_WITHIN_CALLS)
    .filter((call) => call.role !== "look" && !evidence.includes(Rules.quote(call)))
  const tried = [...Map.groupBy(attempts, Rules.quote)]
    .slice(-MAX_TRIED)
    .map(([label, calls]) => (calls.length > 1 ? `${label} (${calls.length} times)` : label))
  return [
    `[Tenure loop guard] You seem to be stuck: ${evidence}.`,
    ...(tried.length > 0 ? [`Already tried: ${tried.join(", ")}.`] : []),
    ADVICE[remedy],
    ...(remedy === "ask" ? [] : ["If you see no other way, stop and tell the user what blocks you."]),
  ].join(" ")
}

export const nudged = ({ evidence }: Rules.Finding): string => `Tenure nudged the agent: ${evidence}.`
export const reported = ({ evidence }: Rules.Finding): string =>
  `The agent still seems stuck, and Tenure will not nudge it again: ${evidence}.`
export const stopped = ({ evidence }: Rules.Finding): string =>
  `Tenure stopped the agent (guard_stop_after): ${evidence}.`
