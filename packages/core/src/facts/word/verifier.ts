export * as Verifier from "./verifier"
import { Fact } from "@tenure/schema/fact"
import type { Detour } from "../mine/detour"
import { Invocation } from "../mine/invocation"
import type { Lesson } from "./lesson"
import { Safety } from "./safety"
import { Templates } from "./templates"

/** What a lesson is checked against. It survives JSON, so that it can wait for a proposer's answer. */
export interface Proof {
  /** The words of each command that succeeded, its variables first. */
  readonly succeeded: ReadonlyArray<readonly string[]>
  /** Those of the task's own files that the detour names. */
  readonly wrote: readonly string[]
}

export function proofOf({ fault, steps, fix }: Detour.Info, wrote: ReadonlySet<string>): Proof {
  const succeeded = [...steps, fix].map(Invocation.words)
  const named = [...succeeded.flat(), ...fault.run.launcher, fix.folder].map(Invocation.base)
  return { succeeded, wrote: named.filter((name) => wrote.has(name)) }
}

/** Why a lesson must not become a fact. It reads commands and never runs one. */
export function objection(lesson: Lesson.Info, proof: Proof): string | undefined {
  const unproven = lesson.quoted.find((quoted) => !proof.succeeded.some((words) => isPartOf(quoted, words)))
  if (unproven !== undefined) return `\`${unproven}\` is in no evidence of success`
  const text = Templates.text({ ...lesson, triggers: [lesson.trigger] }, lesson.advice)
  if (text.length > Fact.MAX_TEXT_CHARS) return "it is too long"
  if (Safety.holdsSecret(text)) return "it holds a secret"
  const wrote = new Set(proof.wrote)
  const module = lesson.trigger.error.match(/^module (.+)/)?.[1] ?? []
  const named = [lesson.quoted, lesson.trigger.command, lesson.works ?? [], lesson.folder || [], module].flat()
  if (named.some((name) => wrote.has(`${name}.py`))) return "it is true of one task only"
  return named.map((command) => Safety.objection(command, wrote)).find(Boolean)
}

/** Words may be left out, but none added or moved. A variable may go by its name alone. */
function isPartOf(quoted: string, words: readonly string[]): boolean {
  let at = 0
  return quoted.split(" ").every((word) => {
    at = words.findIndex((given, index) => index >= at && (given === word || Invocation.nameOf(given) === word)) + 1
    return at > 0
  })
}
