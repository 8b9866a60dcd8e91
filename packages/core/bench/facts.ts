// bun bench/facts.ts RECORDED_RUNS... [--list]
import { parseArgs } from "node:util"
import { Effect, Stream } from "effect"
import { Briefing } from "../src/facts/briefing"
import { Attempt } from "../src/facts/mine/attempt"
import { Miner } from "../src/facts/mine/miner"
import { FactsReplay } from "../src/facts/replay-part"
import { Study } from "../src/facts/study"
import { Weight } from "../src/facts/weight"
import { Proposal } from "../src/facts/word/proposal"
import { Replay } from "../src/replay/replay"
import { RunFile } from "../src/replay/run-file"

const { values, positionals: files } = parseArgs({ options: { list: { type: "boolean" } }, allowPositionals: true })
if (files.length === 0) throw new Error("Name the files of recorded runs: see docs/replay.md.")

const memory: FactsReplay.Memory = new Map()
const learner = FactsReplay.make(memory)
/** The failures that some run of their project has got past. */
const gotPast = new Set<string>()
const sources = new Map<
  string,
  Record<"runs" | "recurring" | "covered" | "tokens" | "most" | "asked" | "calls" | "ms", number>
>()

const failureOf = (project: string, { key }: Attempt.Fault) => `${project} ${key}`

await Effect.runPromise(
  Stream.runForEach(Stream.flatMap(Stream.fromIterable(files), RunFile.read), (run) =>
    Effect.sync(() => {
      const row = sources.get(run.source) ?? {
        runs: 0,
        recurring: 0,
        covered: 0,
        tokens: 0,
        most: 0,
        asked: 0,
        calls: 0,
        ms: 0,
      }
      sources.set(run.source, row)
      const facts: Replay.FactsPart = (opening) => {
        const part = learner(opening)
        const given = [...memory.get(opening.project)!.values()].filter(({ text }) => part.lines.includes(text))
        const tokens = Weight.ofText(Briefing.text(given))
        const learn: typeof part.learn = (steps) => {
          const calls = steps.flatMap((step) => step.calls)
          for (const fault of calls.flatMap((call) => Attempt.of(call).fault ?? [])) {
            if (!gotPast.has(failureOf(opening.project, fault))) continue
            row.recurring++
            row.covered += Number(Briefing.fixesFor(given, fault).length > 0)
          }
          const findings = Miner.mine(calls)
          for (const { fault } of findings.detours) gotPast.add(failureOf(opening.project, fault))
          row.asked += Number(Proposal.cases(Study.of(findings).unworded, findings.wrote, () => false).length > 0)
          const began = performance.now()
          part.learn(steps)
          Object.assign(row, { ms: row.ms + performance.now() - began, calls: row.calls + calls.length })
        }
        Object.assign(row, { runs: row.runs + 1, tokens: row.tokens + tokens, most: Math.max(row.most, tokens) })
        return { ...part, learn }
      }
      Replay.decide({ facts }, run)
    }),
  ),
)

console.table(
  [...sources].map(([source, row]) => ({
    source,
    runs: row.runs,
    "recurring failures": row.recurring,
    "with a fact in place": row.covered,
    "mean tokens": Math.round(row.tokens / row.runs),
    "most tokens": row.most,
    "would ask the proposer": row.asked,
    "µs to learn from a call": Math.round((row.ms * 1000) / row.calls),
  })),
)

if (values.list)
  for (const [project, facts] of memory)
    for (const { state, uses, text } of Briefing.ranked(facts.values())) console.log(project, state, uses, text)
