export * as Padding from "./padding"
import type { Cut } from "@tenure/schema/cut"
import { Code } from "./code"
import { Draft } from "./draft"
import { Gutter } from "./gutter"
import { Loud } from "./loud"

const RULER_CHARS = 8
const MIN_PREFIX_CHARS = 12
const MIN_PREFIX_LINES = 3
const MIN_GROUPED_HITS = 4
const NUMBER_EVERY_LINES = 10
const MIN_THINNED_LINES = 20

/** The indentation of a line is left alone. */
const COLUMN_GAP = /(?<=\S) {2,}/g
const RULER = /([=_*#~─-])\1{15,}/g
const FOLDER = /^(?:[A-Z]:)?[\w.@~/\\-]{1,400}[/\\]/
const SEARCH_HIT = /^\S{1,400}\.\w{1,8}[:-]/
const HIT_PATH = /^([\w.@~/\\-]{1,400}?\.\w{1,8})([:-])\d{1,7}\2/
/** A bare number before a tab or a dash may be a table's first column, read by a tool that numbers nothing. */
const HOST_GUTTER = /^(?: {0,8}\d+(?:→|: |:$)| {1,8}\d+\t)/

/** Keeps the number of every tenth line, of definitions, and at both ends of a stretch. Returns whether it did. */
export function thinNumbers(lines: ReadonlyArray<Draft.Line>, rows: ReadonlyArray<Gutter.Row>): boolean {
  const numberAt = (index: number): number | undefined =>
    lines[index] && Draft.isShown(lines[index]) ? rows[index]?.number : undefined
  const spare = lines.flatMap((line, index) => {
    const { number = 0, content } = rows[index]!
    const inside = numberAt(index - 1) === number - 1 && numberAt(index + 1) === number + 1
    if (!inside || !Draft.isShown(line) || number % NUMBER_EVERY_LINES === 0) return []
    return HOST_GUTTER.test(line.text) && !Code.defines(content)
      ? [{ line, chars: line.text.length - content.length }]
      : []
  })
  if (spare.length < MIN_THINNED_LINES) return false
  for (const { line, chars } of spare) line.splices = [[line.start, line.start + chars, ""]]
  return true
}

/** Where neighbouring hits of a search are in one file, its path is written once, as a heading over them. */
export function groupHits(lines: ReadonlyArray<Draft.Line>): void {
  const paths = lines.map((line) => (Draft.isShown(line) ? HIT_PATH.exec(line.text)?.[1] : undefined))
  for (let first = 0, next = 1; first < lines.length; first = next++) {
    const path = paths[first]
    if (path === undefined) continue
    while (paths[next] === path) next++
    if (next - first < MIN_GROUPED_HITS) continue
    const heading = lines[first]!.start + path.length
    lines[first]!.splices = [[heading, heading + 1, ":\n"]]
    for (const line of lines.slice(first + 1, next)) line.splices = [[line.start, line.start + path.length + 1, ""]]
  }
}

/** Removes the spaces before line numbers. What follows the number stays exact. */
export function trimGutter(lines: ReadonlyArray<Draft.Line>, rows: ReadonlyArray<Gutter.Row>): void {
  lines.forEach((line, index) => {
    const spaces = Gutter.padding(line.text, rows[index]!)
    if (spaces > 0 && line.splices.length === 0) line.splices = [[line.start, line.start + spaces, ""]]
  })
}

/** Shortens rulers, and in a listing the gaps between columns. */
export function squeeze(lines: ReadonlyArray<Draft.Line>, columns: boolean): void {
  const [pattern, keptChars] = columns ? [COLUMN_GAP, 1] : [RULER, RULER_CHARS]
  for (const line of lines) {
    if (!Draft.isShown(line) || line.splices.length > 0) continue
    const splices = [...line.text.matchAll(pattern)].map((match): Cut.Splice => [
      line.start + match.index + keptChars,
      line.start + match.index + match[0].length,
      "",
    ])
    if (splices.length > 0 && !Loud.isLine(line)) line.splices = splices
  }
}

/** Where neighbouring lines start with the same folder, it is written once, as a heading over them. */
export function foldFolders(lines: ReadonlyArray<Draft.Line>, hitsOnly: boolean): void {
  // In a file, a path is content. Only a search puts one before a line number.
  const foldable = (line: Draft.Line): boolean => (hitsOnly ? SEARCH_HIT.test(line.text) : !Loud.isLine(line))
  const folders = lines.map((line) => {
    const folder = Draft.isShown(line) && line.splices.length === 0 ? FOLDER.exec(line.text)?.[0] : undefined
    return folder !== undefined && foldable(line) ? folder : ""
  })
  for (let first = 0; first < lines.length;) {
    const { folder, count } = sharedFolder(folders, first)
    if (count >= MIN_PREFIX_LINES)
      lines.slice(first, first + count).forEach((line, index) => {
        const cut = line.start + folder.length
        line.splices = [index === 0 ? [cut, cut, "\n "] : [line.start, cut, " "]]
      })
    first += count >= MIN_PREFIX_LINES ? count : 1
  }
}

/** The folder that the lines from `first` on share, shortened for as long as taking in one more line pays. */
function sharedFolder(folders: ReadonlyArray<string>, first: number): { folder: string; count: number } {
  let folder = folders[first] ?? ""
  let count = 1
  for (; first + count < folders.length; count++) {
    const next = folders[first + count] ?? ""
    let shared = folder
    while (!next.startsWith(shared)) shared = FOLDER.exec(shared.slice(0, -1))?.[0] ?? ""
    if (shared.length < MIN_PREFIX_CHARS || shared.length * count < folder.length * (count - 1)) break
    folder = shared
  }
  return { folder, count }
}
