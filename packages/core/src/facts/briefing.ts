export * as Briefing from "./briefing"
import type { Fact } from "@tenure/schema/fact"
import { LifeCycle } from "./life-cycle"
import type { Attempt } from "./mine/attempt"
import { Weight } from "./weight"

export const DEFAULT_TOKENS = 200
const HEADING = "Known from earlier sessions in this project:"
const HALF_LIFE_MS = 30 * 24 * 3_600_000

/**
 * The tokens that a fact has spared for each token that it takes, halved for each month unused. It is the logarithm of
 * that, counted from a fixed date, so that the order of two facts can be stored and does not change as time passes.
 */
export function rank(fact: Fact.Info): number {
  const detour = fact.evidence.reduce((sum, { tokens }) => sum + tokens, 1) / Math.max(1, fact.evidence.length)
  return Math.log2((detour * Math.max(1, fact.uses)) / Weight.ofText(fact.text)) + fact.at / HALF_LIFE_MS
}

/** The user's own facts first, then the best. */
export function ranked(facts: Iterable<Fact.Info>): Fact.Info[] {
  const isOwn = (fact: Fact.Info): number => Number(fact.kind === "user")
  return [...facts].sort((a, b) => isOwn(b) - isOwn(a) || rank(b) - rank(a) || (a.id < b.id ? -1 : 1))
}

/** The best facts that fit in the budget, heading included. Of two fixes for one failure, only the better goes in. */
export function choose(facts: Iterable<Fact.Info>, budgetTokens: number): Fact.Info[] {
  const chosen: Fact.Info[] = []
  const covered = new Set<string>()
  for (const fact of ranked(facts)) {
    const failures = fact.triggers.map(({ command, error }) => JSON.stringify([fact.folder, command, error]))
    const isNew = failures.length === 0 || failures.some((failure) => !covered.has(failure))
    if (fact.state !== "active" || !isNew || Weight.ofText(text([...chosen, fact])) > budgetTokens) continue
    chosen.push(fact)
    for (const failure of failures) covered.add(failure)
  }
  return chosen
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
