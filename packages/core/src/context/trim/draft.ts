export * as Draft from "./draft"
import type { Cut } from "@tenure/schema/cut"

/** One line of an output on its way through the trimming passes. */
export interface Line {
  /** Offsets in the output; `end` is past the line break. */
  readonly start: number
  readonly end: number
  /** What a terminal would show: no escape codes, no overwritten progress, no line break. */
  readonly text: string
  /** Cuts within the line, as offsets in the output. */
  splices: ReadonlyArray<Cut.Splice>
  /** Set once the line is left out. The first line of a gap carries the gap's marker. */
  gap?: string
  /** Kept by `Loud`, since several passes ask. */
  loud?: boolean
}

// oxlint-disable-next-line no-control-regex -- escape codes are made of control characters
const ESCAPE_CODE = /\u001b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\u0007\u001b]{0,2048}(?:\u0007|\u001b\\)|[()][A-Z0-9])/g

/** Splits an output. What a `terminal` would not show is cut at once; in a file, such bytes are content. */
export function split(output: string, terminal: boolean): Line[] {
  const lines: Line[] = []
  for (let start = 0; start < output.length;) {
    const end = output.indexOf("\n", start) + 1 || output.length
    let stop = output[end - 1] === "\n" ? end - 1 : end
    while (stop > start && output[stop - 1] === "\r") stop--
    const text = output.slice(start, stop)
    const painted = terminal && (text.includes("\u001b") || text.includes("\r"))
    lines.push(painted ? unpaint(text, start, end) : { start, end, text, splices: [] })
    start = end
  }
  return lines
}

function unpaint(raw: string, start: number, end: number): Line {
  const lastReturn = raw.lastIndexOf("\r")
  // Only progress is worth losing to a carriage return: a message that one overwrote stays.
  const from = lastReturn > 0 && /\d ?%|\d\/\d/.test(raw.slice(0, lastReturn)) ? lastReturn + 1 : 0
  const kept = raw.slice(from)
  const splices: Cut.Splice[] = from > 0 ? [[start, start + from, ""]] : []
  for (const code of kept.matchAll(ESCAPE_CODE))
    splices.push([start + from + code.index, start + from + code.index + code[0].length, ""])
  return { start, end, text: kept.replace(ESCAPE_CODE, ""), splices }
}

export function isShown(line: Pick<Line, "gap">): boolean {
  return line.gap === undefined
}

/** Leaves out neighbouring lines under one marker, unless that saves fewer than `minChars`. */
export function omit(lines: ReadonlyArray<Line>, marker: string, minChars: number): boolean {
  const chars = lines.reduce((total, line) => total + (line.gap ?? `${line.text}\n`).length, 0)
  if (chars - marker.length < minChars) return false
  lines.forEach((line, index) => (line.gap = index === 0 ? `[${marker}]\n` : ""))
  return true
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`
}

/** The longest stretches of neighbouring lines that pass a test. */
export function stretches(lines: ReadonlyArray<Line>, test: (line: Line, index: number) => boolean): Line[][] {
  const found: Line[][] = []
  let open: Line[] | undefined
  lines.forEach((line, index) => {
    if (!test(line, index)) open = undefined
    else if (open) open.push(line)
    else found.push((open = [line]))
  })
  return found
}

export function splices(lines: ReadonlyArray<Line>): Cut.Splice[] {
  const merged: Cut.Splice[] = []
  for (const line of lines)
    for (const splice of line.gap === undefined ? line.splices : [[line.start, line.end, line.gap] as const]) {
      const last = merged.at(-1)
      if (last?.[1] === splice[0]) merged[merged.length - 1] = [last[0], splice[1], last[2] + splice[2]]
      else merged.push(splice)
    }
  return merged
}
