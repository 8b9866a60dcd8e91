export * as Middle from "./middle"
import { Draft } from "./draft"
import { Loud } from "./loud"

const LONG_LOG_CHARS = 2000
const LONG_LISTING_CHARS = 6000
const HEAD_CHARS = 300
const TAIL_CHARS = 500
const LISTING_HEAD_CHARS = 3000
const LISTING_TAIL_CHARS = 200
const MIN_GAP_CHARS = 300

/** Leaves out the stretches of a long log that are far from its two ends and from any trouble. */
export function omitFromLog(lines: ReadonlyArray<Draft.Line>, loud: ReadonlyArray<boolean>): void {
  if (shownChars(lines) < LONG_LOG_CHARS) return
  const kept = ends(lines, HEAD_CHARS, TAIL_CHARS)
  for (const quiet of Draft.stretches(lines, (line, index) => !kept[index] && !loud[index] && Draft.isShown(line)))
    Draft.omit(quiet, `${Draft.count(quiet.length, "quiet line")} left out`, MIN_GAP_CHARS)
}

/** Leaves out the middle of a long list of files. */
export function omitFromListing(lines: ReadonlyArray<Draft.Line>): void {
  if (shownChars(lines) < LONG_LISTING_CHARS) return
  const kept = ends(lines, LISTING_HEAD_CHARS, LISTING_TAIL_CHARS)
  const isEntry = (line: Draft.Line, index: number): boolean =>
    !kept[index] && Draft.isShown(line) && !Loud.isLine(line)
  for (const entries of Draft.stretches(lines, isEntry))
    Draft.omit(entries, `${entries.length} more lines of this list`, MIN_GAP_CHARS)
}

function shownChars(lines: ReadonlyArray<Draft.Line>): number {
  return lines.reduce((total, line) => total + (line.gap ?? line.text).length + 1, 0)
}

/** For each line, whether it lies within so many shown characters of the start or the end. */
function ends(lines: ReadonlyArray<Draft.Line>, headChars: number, tailChars: number): boolean[] {
  const total = shownChars(lines)
  let position = 0
  return lines.map((line) => {
    const inHead = position < headChars
    position += (line.gap ?? line.text).length + 1
    return inHead || total - position < tailChars
  })
}
