export * as Replay from "./replay"
import type { Run } from "@tenure/schema/run"
import type { Tokens } from "@tenure/schema/tokens"
import type { ToolCall } from "../call/tool-call"

/** What is known of a run before its first step. */
export interface Opening {
  readonly id: string
  /** Equal for the runs of one source and repository. It is a key, not something to branch on. */
  readonly project: string
  readonly model?: string
  readonly promptChars: number
}

export interface Step {
  readonly index: number
  readonly textChars: number
  readonly usage?: Tokens
  readonly calls: ReadonlyArray<ToolCall.Info>
}

/** Takes each step in turn, and says what it saw when it would speak. */
export type GuardPart = (run: Opening) => (step: Step) => string | undefined

/** Takes each step in turn, and gives the edits that apply from the next request on. */
export type EditsPart = (run: Opening) => (step: Step) => ReadonlyArray<Omit<Run.Edit, "from">>

/** Gives the lines a run starts with, then learns from the run for the later ones. */
export type FactsPart = (run: Opening) => {
  readonly lines: ReadonlyArray<string>
  readonly learn: (steps: ReadonlyArray<Step>) => void
}

/** A part is shown a step only once it has decided on the earlier ones, so none can look ahead. */
export interface Parts {
  readonly guard?: GuardPart
  readonly edits?: EditsPart
  readonly facts?: FactsPart
}

/** Walks one run. Parts remember earlier runs, so give them the runs in order. */
export function decide(parts: Parts, run: Run.Info): Run.Decision {
  const opening: Opening = {
    id: run.id,
    project: JSON.stringify([run.source, run.repo]),
    model: run.model ?? undefined,
    promptChars: run.prompt_chars,
  }
  const steps = run.steps.map(toStep)
  const facts = parts.facts?.(opening)
  const flag = parts.guard && firstFlag(parts.guard(opening), steps)
  const edits = parts.edits ? allEdits(parts.edits(opening), steps) : []
  facts?.learn(steps)
  return {
    id: run.id,
    steps: steps.length,
    flagged_at: flag?.step ?? null,
    flagged_for: flag?.evidence,
    edits,
    facts: facts?.lines ?? [],
  }
}

function firstFlag(
  watch: ReturnType<GuardPart>,
  steps: ReadonlyArray<Step>,
): { step: number; evidence: string } | undefined {
  for (const step of steps) {
    const evidence = watch(step)
    if (evidence !== undefined) return { step: step.index, evidence }
  }
  return undefined
}

function allEdits(cut: ReturnType<EditsPart>, steps: ReadonlyArray<Step>): Array<Run.Edit> {
  return steps
    .flatMap((step) => cut(step).map((edit) => ({ ...edit, from: step.index + 1 })))
    .filter((edit) => edit.from < steps.length)
}

function toStep(step: Run.Step, index: number): Step {
  return { index, textChars: step.text_chars, usage: step.usage ?? undefined, calls: step.calls.map(toCall) }
}

function toCall({ tool, name, input, output, exit, error }: Run.Call): ToolCall.Info {
  return { kind: tool, name, input, output, exit: exit ?? undefined, error: error ?? undefined }
}
