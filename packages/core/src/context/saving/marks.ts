export * as Marks from "./marks"
import { Tally } from "./tally"

/** A lasting change to a session's context, on a host whose requests Tenure does not see: a row of `context_mark`. */
export type Info = {
  readonly at: number
  readonly mechanism: "tools" | "trim"
  /** Below zero when a hidden tool is back. */
  readonly saved: number
  readonly added: number
  readonly recalls: number
}

export type Shares = Pick<Tally.Shares, Info["mechanism"]>

/** The shares of each request, given marks, requests and compactions in order of time. A compaction ends all trims. */
export function shares(
  marks: ReadonlyArray<Info>,
  requests: ReadonlyArray<number>,
  compactions: ReadonlyArray<number>,
): Shares[] {
  let [nextMark, nextCompaction] = [0, 0]
  let last: Shares = { tools: Tally.none(), trim: Tally.none() }
  return requests.map((at) => {
    let since = 0
    while ((compactions[nextCompaction] ?? Infinity) < at) since = compactions[nextCompaction++]!
    last = { tools: Tally.carried(last.tools), trim: since > 0 ? Tally.none() : Tally.carried(last.trim) }
    while ((marks[nextMark]?.at ?? Infinity) <= at) {
      const mark = marks[nextMark++]!
      if (mark.mechanism === "trim" && mark.at < since) continue
      const share = last[mark.mechanism]
      share.savedChars += mark.saved
      share.addedChars += mark.added
      share.freshAddedChars += mark.added
      share.recalls += mark.recalls
      if (mark.mechanism === "trim") share.freshChars += mark.saved
    }
    return last
  })
}
