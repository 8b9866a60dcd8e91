export * as Briefing from "./briefing"
import type { Fact } from "@tenure/schema/fact"
import { LifeCycle } from "./life-cycle"
import type { Attempt } from "./mine/attempt"
import { Weight } from "./weight"

export const DEFAULT_TOKENS = 200
const HEADING = "Known from earlier sessions in this project:"
/** Above any that a learnt fact can reach. */
const USER_RANK = 1000
const HALF_LIFE_MS = 30 * 24 * 3_600_000

/**
 * The tokens that a fact has spared for each token that it takes, halved for each month unused. It is the logarithm of
 * that, counted from a fixed date, so that the order of two facts can be stored and does not change as time passes.
 */
export function rank(fact: Fact.Info): number {
  if (fact.kind === "user") return USER_RANK + fact.at / HALF_LIFE_MS
  const detour = fact.evidence.reduce((sum, { tokens }) => sum + tokens, 1) / Math.max(1, fact.evidence.length)
  return Math.log2((detour * Math.max(1, fact.uses)) / Weight.ofText(fact.text)) + fact.at / HALF_LIFE_MS
}

/** Best first, in the order in which the store gives them. */
export function ranked(facts: Iterable<Fact.Info>): Fact.Info[] {
  return Array.from(facts, (fact) => ({ fact, rank: rank(fact) }))
    .sort((a, b) => b.rank - a.rank || (a.fact.id < b.fact.id ? -1 : 1))
    .map(({ fact }) => fact)
}

export interface Choice {
  readonly chosen: readonly Fact.Info[]
  /** No fact that ranks lower would change the choice. */
  readonly full: boolean
}

/** The best facts, down to the first that no longer fits. Of two fixes for one failure, only the better goes in. */
export function choose(facts: Iterable<Fact.Info>, budgetTokens: number): Choice {
  const chosen: Fact.Info[] = []
  const covered = new Set<string>()
  const fits = (some: readonly Fact.Info[]): boolean => Weight.ofText(text(some)) <= budgetTokens
  for (const fact of ranked(facts)) {
    const failures = fact.triggers.map(({ command, error }) => JSON.stringify([fact.folder, command, error]))
    const isNew = failures.length === 0 || failures.some((failure) => !covered.has(failure))
    if (fact.state !== "active" || !isNew || !fits([fact])) continue
    if (!fits([...chosen, fact])) return { chosen, full: true }
    chosen.push(fact)
    for (const failure of failures) covered.add(failure)
  }
  return { chosen, full: false }
}

export function text(facts: readonly Fact.Info[]): string {
  return facts.length === 0 ? "" : [HEADING, ...facts.map((fact) => `- ${fact.text}`)].join("\n")
}

/** The facts that are a fix for this failure, best first. */
export function fixesFor(facts: Iterable<Fact.Info>, fault: Attempt.Fault): Fact.Info[] {
  const fixes = (fact: Fact.Info): boolean =>
    fact.state === "active" &&
    LifeCycle.holdsIn(fact, fault.run) &&
    fact.triggers.some((trigger) => LifeCycle.fires(trigger, fault))
  return ranked([...facts].filter(fixes))
}
