export * as FactsReplay from "./replay-part"
import type { Fact } from "@tenure/schema/fact"
import type { Replay } from "../replay/replay"
import { Briefing } from "./briefing"
import { Miner } from "./mine/miner"
import { Study } from "./study"

/** Each project's facts, by ID. */
export type Memory = Map<string, Map<string, Fact.Info>>

/** Learns as the service does, but in memory, with templates alone and with no files to look at. */
export function make(memory: Memory = new Map()): Replay.FactsPart {
  return ({ id, project }) => {
    const known = memory.get(project) ?? new Map<string, Fact.Info>()
    memory.set(project, known)
    return {
      lines: Briefing.choose(known.values(), Briefing.DEFAULT_TOKENS).chosen.map((fact) => fact.text),
      learn: (steps) => {
        const findings = Miner.mine(steps.flatMap((step) => step.calls))
        const source = { host: "replay", session: id, at: 0 }
        for (const fact of Study.changes(known, project, source, Study.of(findings).lessons, findings))
          known.set(fact.id, fact)
      },
    }
  }
}
