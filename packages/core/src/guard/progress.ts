export * as Progress from "./progress"
import type { Trace } from "./trace"

const REWRITE_CHARS = 500
/** A failure that the agent has met before is the strongest sign there is. */
const KNOWN_FAILURE_WASTE = 2

/** A call, rated against those before it. */
export interface Info extends Omit<Trace.Info, "stale" | "rewritten"> {
  /** 0 for a call that moved the work on, up to 1 for one that brought nothing new, and more for a known failure. */
  readonly waste: number
  /** The same call, or the same failure, came before. */
  readonly again: boolean
  /** A change that was not made before, after which it is fair to run or read anything again. */
  readonly changed: boolean
  /** A command that had failed now passes, or fails in a new way. */
  readonly solved: boolean
  /** It wrote out much of what the agent had written already. */
  readonly rewrote: boolean
}

export function rate(earlier: ReadonlyArray<Info>, { stale, rewritten, ...call }: Trace.Info): Info {
  const lastAt = earlier.findLastIndex((other) => other.key === call.key)
  const last = earlier[lastAt]
  const knownFailure = call.failure !== undefined && timesUnsolved(earlier, call.failure) > 0
  const moved = last !== undefined && last.result !== call.result && !knownFailure
  const checksAChange =
    last !== undefined && call.role !== "change" && earlier.slice(lastAt).some((other) => other.changed)
  // The same edit in one file after another is a batch.
  const newFile = call.edit !== undefined && !earlier.some((other) => other.edit?.file === call.edit?.file)
  const advanced = call.failure !== undefined || moved || checksAChange || newFile
  return {
    ...call,
    waste: knownFailure ? KNOWN_FAILURE_WASTE : advanced ? 0 : stale,
    again: last !== undefined || knownFailure,
    changed: call.role === "change" && last === undefined && call.failure === undefined,
    solved: call.role === "run" && moved && last.failure !== undefined,
    rewrote: rewritten >= REWRITE_CHARS && !newFile,
  }
}

export const isSame = (left: Pick<Info, "key" | "result">, right: Pick<Info, "key" | "result">): boolean =>
  left.key === right.key && left.result === right.result

/** How often this failure came, leaving out the calls that passed when they were tried again. */
export function timesUnsolved(calls: ReadonlyArray<Info>, failure: string): number {
  const passed = (key: number, from: number): boolean =>
    calls.slice(from).some((later) => later.key === key && !later.failure)
  return calls.filter((call, at) => call.failure === failure && !passed(call.key, at)).length
}
