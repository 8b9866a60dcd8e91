export * as Padding from "./padding"
import type { Cut } from "@tenure/schema/cut"
import { Draft } from "./draft"
import type { Gutter } from "./gutter"
import { Loud } from "./loud"

const RULER_CHARS = 8
const MIN_PREFIX_CHARS = 12
const MIN_PREFIX_LINES = 3

/** The indentation of a line is left alone. */
const COLUMN_GAP = /(?<=\S) {2,}/g
const RULER = /([=_*#~─-])\1{15,}/g
const FOLDER = /^(?:[A-Z]:)?[\w.@~/\\-]{1,400}[/\\]/
const SEARCH_HIT = /^\S{1,400}\.\w{1,8}[:-]/

/** Removes the spaces before line numbers. What follows the number stays exact. */
export function trimGutter(lines: ReadonlyArray<Draft.Line>, rows: ReadonlyArray<Gutter.Row>): void {
  lines.forEach((line, index) => {
    const spaces = rows[index]?.number === undefined ? 0 : line.text.search(/\S/)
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
