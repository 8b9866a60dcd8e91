export * as Study from "./study"
import type { Fact } from "@tenure/schema/fact"
import { LifeCycle } from "./life-cycle"
import type { Detour } from "./mine/detour"
import type { Miner } from "./mine/miner"
import type { Lesson } from "./word/lesson"
import { Templates } from "./word/templates"
import { Verifier } from "./word/verifier"

export interface Result {
  /** The lessons that templates worded and the verifier passed. */
  readonly lessons: readonly Lesson.Info[]
  /** The detours that no template fits. */
  readonly unworded: readonly Detour.Info[]
}

export function of({ detours, wrote }: Miner.Findings): Result {
  const worded = detours.map((detour) => ({ detour, lesson: Templates.word(detour) }))
  return {
    lessons: worded.flatMap(({ detour, lesson }) =>
      lesson && Verifier.objection(lesson, Verifier.proofOf(detour, wrote)) === undefined ? [lesson] : [],
    ),
    unworded: worded.flatMap(({ detour, lesson }) => (lesson ? [] : [detour])),
  }
}

/** The facts that change when these lessons are learnt and, given the findings, the others are reviewed. */
export function changes(
  known: ReadonlyMap<string, Fact.Info>,
  project: string,
  source: LifeCycle.Source,
  lessons: readonly Lesson.Info[],
  findings?: Miner.Findings,
): Fact.Info[] {
  const next = new Map<string, Fact.Info>()
  for (const lesson of lessons) {
    const id = LifeCycle.idOfLesson(project, lesson)
    next.set(id, LifeCycle.taught(next.get(id) ?? known.get(id), project, lesson, source))
  }
  for (const fact of known.values()) {
    if (findings && !next.has(fact.id)) next.set(fact.id, LifeCycle.reviewed(fact, findings, source))
  }
  return [...next.values()].filter((fact) => fact !== known.get(fact.id))
}
