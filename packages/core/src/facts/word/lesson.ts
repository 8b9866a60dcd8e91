export * as Lesson from "./lesson"
import { Redact } from "@tenure/rules/redact"
import type { Fact } from "@tenure/schema/fact"
import { Cause } from "../mine/cause"
import type { Detour } from "../mine/detour"
import { Invocation } from "../mine/invocation"

/** A fact as one session teaches it, before it is merged with what is known. */
export interface Info extends Pick<Fact.Info, "kind" | "works" | "needs" | "folder"> {
  /** What a fact says after it has named the failure; for a proposed one, all that it says. */
  readonly advice: string
  /** The commands, variables and paths that the advice quotes. */
  readonly quoted: readonly string[]
  readonly trigger: Fact.Trigger
  readonly evidence: Omit<Fact.Evidence, "host" | "session" | "at">
}

const MAX_STEPS = 6
const MAX_STEP_CHARS = 200

export function triggerOf(
  { fault, steps, fix }: Detour.Info,
  command: string = Invocation.title(fault.run),
): Fact.Trigger {
  const words = [fault.run, ...steps, fix].flatMap(Invocation.words).map(Invocation.nameOf)
  return { command, error: fault.key, reason: fault.cause && Cause.reason(fault.cause, words) }
}

export const folderOf = ({ fix }: Detour.Info): string | undefined => (fix.anchored ? fix.folder : undefined)

export function evidenceOf({ failed, fault, fixed, steps, calls, tokens }: Detour.Info): Info["evidence"] {
  const before = steps.slice(-MAX_STEPS).map((step) => Invocation.line(step).slice(0, MAX_STEP_CHARS))
  const worked = [...before.filter((step) => !fixed.command.includes(step)), fixed.command]
  return {
    failed: Redact.text(failed.command),
    error: Redact.text(Bun.stripANSI(fault.line)),
    worked: worked.map(Redact.text),
    calls,
    tokens,
  }
}
