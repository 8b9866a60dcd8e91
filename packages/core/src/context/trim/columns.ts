export * as Columns from "./columns"
import type { Cut } from "@tenure/schema/cut"
import { Draft } from "./draft"

const MIN_ENTRIES = 8
/** The mode, then the link count, the owners, the size and the time, each with the spaces before it. */
const ENTRY =
  /^([-dl][rwxsStT-]{9}[@+.]?)( {1,9}\d{1,9})( {1,9}\S{1,40} {1,40}\S{1,40})( {1,40}[\d.]{1,20}[BKMGT]?)( {1,9}(?:\w{3} {1,2}\d{1,2}|\d{1,2} \w{3}) {1,2}[\d:]{4,5})(?= )/

export const NOTE = "[owners and times left out where they repeat the entry above] "

/** In what `ls -l` prints, leaves out the owners and the time that an entry shares with the one above. Returns whether it did. */
export function dropRepeats(lines: ReadonlyArray<Draft.Line>): boolean {
  const entries = lines.map((line) => (Draft.isShown(line) && line.splices.length === 0 ? ENTRY.exec(line.text) : null))
  const cuts = entries.flatMap((entry, index) => {
    const above = entries[index - 1]
    return entry && above && same(entry[3]!, above[3]!) ? [{ line: lines[index]!, entry, above }] : []
  })
  if (cuts.length < MIN_ENTRIES) return false
  for (const { line, entry, above } of cuts) {
    const [, mode = "", links = "", owners = "", size = "", time = ""] = entry
    const sizeEnd = line.start + mode.length + links.length + owners.length + size.length
    const dropped: Cut.Splice = [line.start + mode.length, sizeEnd - size.trimStart().length, " "]
    line.splices = same(time, above[5]!) ? [dropped, [sizeEnd, sizeEnd + time.length, ""]] : [dropped]
  }
  return true
}

function same(left: string, right: string): boolean {
  return left.trimStart() === right.trimStart()
}
