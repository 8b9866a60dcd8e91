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
  const words = lesson.quoted.flatMap((command) => command.split(" "))
  if (Safety.holdsSecret(text) || words.some(givesValueAway)) return "it holds a secret"
  const wrote = new Set(proof.wrote)
  const module = lesson.trigger.error.match(/^module (.+)/)?.[1] ?? []
  const named = [lesson.quoted, lesson.trigger.command, lesson.works ?? [], lesson.folder || [], module].flat()
  if (named.some((name) => wrote.has(`${name}.py`))) return "it is true of one task only"
  return named.map((command) => Safety.objection(command, wrote)).find(Boolean)
}

const givesValueAway = (word: string): boolean =>
  word.startsWith("-") ? Safety.setsSecret(word) : /^\w+=(?!=)/.test(word) && !Safety.showsValue(word)

/**
 * Words may be left out, but none added or moved, and a program keeps its subcommand: `npm migrate` is no part of
 * `npm run migrate`. A variable may go by its name alone.
 */
export function isPartOf(quoted: string, words: readonly string[]): boolean {
  let at = 0
  const parts = quoted.split(" ")
  return parts.every((word, nth) => {
    const from = at
    at = words.findIndex((given, index) => index >= from && (given === word || Invocation.nameOf(given) === word)) + 1
    const isSubcommand = nth === 1 && !word.startsWith("-") && !words[from - 1]!.includes("=")
    return at > 0 && !(isSubcommand && words.slice(from, at - 1).some((left) => /^[a-z]+$/.test(left)))
  })
}
