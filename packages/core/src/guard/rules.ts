export * as Rules from "./rules"
import type { Flag } from "@tenure/schema/flag"
import { Progress } from "./progress"
import type { Trace } from "./trace"

const CYCLE = { maxLength: 12, rounds: 3, minCalls: 5 }
const FAILURE = { times: 3, within: 12 }
const REPEAT = { times: 3, within: 20 }
const UNDO = { times: 4 }
const REWRITE = { times: 3, within: 12 }
const STALL = { waste: 8, within: 10, repeats: 2 }

export interface Finding {
  readonly rule: Flag.Rule
  /** What repeated and how often. It quotes the agent's own calls, never their output. */
  readonly evidence: string
}

type Calls = ReadonlyArray<Progress.Info>
type Rule = (recent: Calls, latest: Progress.Info) => Finding | undefined

export const quote = ({ label }: Pick<Trace.Info, "label">): string => JSON.stringify(label)

/** The calls after the last one that fits. */
const after = (calls: Calls, fits: (call: Progress.Info) => boolean): Calls =>
  calls.slice(calls.findLastIndex(fits) + 1)

const cycle: Rule = (recent, latest) => {
  for (let length = 1; length <= CYCLE.maxLength; length++) {
    const brokeAt = recent.findLastIndex((call, at) => at < length || !Progress.isSame(call, recent[at - length]!))
    const calls = recent.length - 1 - brokeAt + length
    if (calls < Math.max(CYCLE.minCalls, CYCLE.rounds * length)) continue
    const rounds = Math.floor(calls / length)
    const evidence =
      length === 1
        ? `${quote(latest)} ran ${rounds} times in a row with the same ${latest.failure ? "failure" : "result"}`
        : `a cycle of ${length} calls ran ${rounds} times with the same results (${recent.slice(-length).slice(0, 4).map(quote).join(", then ")})`
    return { rule: "cycle", evidence }
  }
  return undefined
}

const failure: Rule = (recent, latest) => {
  // An agent that makes a failure tell it more is debugging.
  if (latest.failure === undefined || latest.informs) return undefined
  const calls = recent.slice(-FAILURE.within)
  const times = Progress.timesUnsolved(calls, latest.failure)
  if (times < FAILURE.times) return undefined
  return {
    rule: "failure",
    evidence: `the same failure came ${times} times in ${calls.length} calls, last from ${quote(latest)}`,
  }
}

const repeat: Rule = (recent, latest) => {
  const times = after(recent.slice(-REPEAT.within), (call) => call.changed || call.solved).filter((call) =>
    Progress.isSame(call, latest),
  ).length
  if (times < REPEAT.times) return undefined
  return {
    rule: "repeat",
    evidence: `${quote(latest)} gave the same result ${times} times, with no new edit in between`,
  }
}

const undo: Rule = (recent, { edit: latest }) => {
  if (!latest) return undefined
  const edits = recent.flatMap(({ edit }) => (edit?.file === latest.file ? [edit] : []))
  const wentBack = edits.map(({ from, to }, at) =>
    edits
      .slice(0, at)
      .some(
        (old, oldAt) => (old.from === to && old.to === from) || (old.from === from && old.to === to && oldAt < at - 1),
      ),
  )
  const times = wentBack.filter(Boolean).length
  if (!wentBack.at(-1) || times < UNDO.times) return undefined
  return { rule: "undo", evidence: `${times} edits put ${JSON.stringify(latest.file)} back to an earlier state` }
}

const rewrite: Rule = (recent, latest) => {
  const times = after(recent.slice(-REWRITE.within), (call) => call.solved).filter((call) => call.rewrote).length
  if (!latest.rewrote || times < REWRITE.times) return undefined
  return {
    rule: "rewrite",
    evidence: `much the same code was written out again ${times} times, last in ${quote(latest)}`,
  }
}

const stall: Rule = (recent, latest) => {
  const calls = recent.slice(-STALL.within)
  const waste = calls.reduce((sum, call) => sum + call.waste, 0)
  const repeats = calls.filter((call) => call.again).length
  if (isFresh(latest) || waste < STALL.waste || repeats < STALL.repeats) return undefined
  const evidence = `the last ${calls.length} calls brought little that was new, and ${repeats} repeated an earlier call or failure`
  return { rule: "stall", evidence: `${evidence}; the last was ${quote(latest)}` }
}

export const isFresh = (call: Progress.Info): boolean => call.waste <= 0.5

/** What is wrong with the latest of these calls, by the surest rule that holds. */
export function check(recent: Calls): Finding | undefined {
  const latest = recent.at(-1)
  return latest && [cycle, failure, repeat, undo, rewrite, stall].map((rule) => rule(recent, latest)).find(Boolean)
}

/** Only an exact cycle is a loop whatever a judge might say. */
export const isCertain = ({ rule }: Pick<Finding, "rule">): boolean => rule === "cycle"
