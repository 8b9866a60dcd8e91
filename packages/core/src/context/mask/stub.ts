export * as Stub from "./stub"
import { Marker } from "@tenure/rules/marker"
import type { Cut } from "@tenure/schema/cut"
import { Code } from "../trim/code"
import { Genre } from "../trim/genre"
import { Gutter } from "../trim/gutter"
import { Loud } from "../trim/loud"
import type { Trim } from "../trim/trim"

const OUTLINE_SHARE = 0.08
const MAX_OUTLINE_LINE_CHARS = 160
const LOUD_LINES = 2
const FRAME_LINES = 3
const MARKER_CHARS = 75

const WORD = /[A-Za-z_/][\w./-]{6,}\w/g
/** Tells a name in code, or a file's, from a word of prose. */
const COMPOUND = /[_.]|[a-z][A-Z]/

/** What stays of a masked output, so that the agent knows what it held and whether to ask for it. */
export interface Digest {
  /** A file's imports and definitions, or the last errors, summaries and stack frames of a log. */
  readonly lines: ReadonlyArray<number>
  /** The names that no earlier output had, each as its line and its two offsets. */
  readonly names: ReadonlyArray<readonly [number, number, number]>
  /** About how long the masked output is. */
  readonly chars: number
}

/** Adds the names that it keeps to `known`. */
export function digest(sheet: Trim.Sheet, inView: ReadonlyArray<unknown>, known: Set<string>): Digest {
  const lines = [...new Set([...outline(sheet, inView), ...reminders(sheet, inView)])]
  const names: Array<Digest["names"][number]> = []
  let chars = lines.reduce((total, at) => total + sheet.lines[at]!.text.length + 2, MARKER_CHARS)
  const outlined = new Set(lines)
  if (sheet.genre !== "log")
    sheet.lines.forEach(({ start, end }, at) => {
      if (!inView[at]) return
      for (const { 0: name, index } of sheet.text.slice(start, end).matchAll(WORD)) {
        if (known.has(name) || !COMPOUND.test(name)) continue
        known.add(name)
        if (outlined.has(at)) continue
        names.push([at, start + index, start + index + name.length])
        chars += name.length + 1
      }
    })
  return { lines, names, chars }
}

function outline({ text, genre, lines, rows }: Trim.Sheet, inView: ReadonlyArray<unknown>): number[] {
  const fitting = lines.flatMap((line, at) => (inView[at] && line.text.length <= MAX_OUTLINE_LINE_CHARS ? [at] : []))
  if (genre === "log")
    return [
      ...fitting.filter((at) => Loud.isLine(lines[at]!)).slice(-LOUD_LINES),
      ...fitting.filter((at) => Loud.FRAME.test(lines[at]!.text)).slice(-FRAME_LINES),
    ]
  let room = Genre.holdsFileLines(genre) ? text.length * OUTLINE_SHARE : 0
  return fitting.filter((at) => {
    const { content } = rows[at]!
    return (Code.imports(content) || Code.defines(content)) && (room -= content.length) >= 0
  })
}

/** Hosts hand the agent standing instructions, such as a folder's AGENTS.md, inside an output. */
function reminders({ text, lines }: Trim.Sheet, inView: ReadonlyArray<unknown>): number[] {
  if (!text.includes("<system-reminder>")) return []
  let open = false
  return lines.flatMap((line, at) => {
    const inside = open || line.text.startsWith("<system-reminder>")
    open = inside && !line.text.endsWith("</system-reminder>")
    return inside && inView[at] ? [at] : []
  })
}

/** Leaves the `whole` lines and the digest's names. Each stretch that is left out starts with an ellipsis. */
export function splices(
  { text, lines, rows }: Trim.Sheet,
  ref: string,
  digest: Digest,
  whole: ReadonlySet<number>,
): Cut.Splice[] {
  const kept = [
    ...Array.from(whole, (at) => ({
      from: lines[at]!.start,
      to: lines[at]!.end,
      isLine: true,
      padding: Gutter.padding(lines[at]!.text, rows[at]!),
    })),
    ...digest.names.flatMap(([at, from, to]) => (whole.has(at) ? [] : [{ from, to, isLine: false, padding: 0 }])),
    { from: text.length, to: text.length, isLine: true, padding: 0 },
  ].sort((left, right) => left.from - right.from)
  if (kept.length === 1) return [[0, text.length, Marker.masked(ref, false)]]
  const cuts: Cut.Splice[] = [[0, 0, `${Marker.masked(ref, true)}\n`]]
  let last = { to: 0, isLine: true }
  for (const piece of kept) {
    const filler = last.isLine ? (piece.isLine ? "…\n" : "… ") : piece.isLine ? "\n" : " "
    if (piece.from > last.to || !piece.isLine) cuts.push([last.to, piece.from + piece.padding, filler])
    else if (piece.padding > 0) cuts.push([piece.from, piece.from + piece.padding, ""])
    last = piece
  }
  return cuts
}
