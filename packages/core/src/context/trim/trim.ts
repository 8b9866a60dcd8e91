export * as Trim from "./trim"
import { Splice } from "@tenure/rules/splice"
import type { Cut } from "@tenure/schema/cut"
import { Columns } from "./columns"
import { Draft } from "./draft"
import { Genre } from "./genre"
import { Gutter } from "./gutter"
import { Loud } from "./loud"
import { Middle } from "./middle"
import { Noise } from "./noise"
import { Padding } from "./padding"
import { Pointers } from "./pointers"
import type { Sight } from "./sight"

/** Counted after the marker, which every cut has to pay for. */
const MIN_SAVED_CHARS = 50
const THINNED_NOTE = "[most line numbers left out] "

export interface Result {
  /** Empty when the output stays whole. */
  readonly splices: ReadonlyArray<Cut.Splice>
  readonly pointers: ReadonlyArray<Sight.Match>
}

export const whole: Result = { splices: [], pointers: [] }

/** An output taken apart for the passes. */
export interface Sheet {
  readonly text: string
  readonly genre: Genre.Info
  readonly lines: ReadonlyArray<Draft.Line>
  readonly rows: ReadonlyArray<Gutter.Row>
}

export function read(text: string, genre: Genre.Info): Sheet {
  const lines = Draft.split(text, genre === "log" || genre === "listing")
  const texts = lines.map((line) => line.text)
  // In a log, a path or a number before a message is part of it.
  return { text, genre, lines, rows: genre === "log" ? texts.map((content) => ({ content })) : Gutter.rows(texts) }
}

/** Trims an output as it arrives. Without an `index` of what is in view, no pointer is placed. */
export function run(sheet: Sheet, marker: string, index: Sight.Index | undefined, wantsNumbers: boolean): Result {
  const { text, genre, lines, rows } = sheet
  if (genre === "log") Noise.omit(lines)
  // An error's own words stay, even where they have been seen before.
  const fixed = genre === "log" || genre === "text" ? Loud.messages(lines) : []
  const loud = genre === "log" ? Loud.zones(lines) : []
  const left = rows.map((row, at) => (Draft.isShown(lines[at]!) ? row : undefined))
  const pointers = index ? Pointers.place(lines, left, fixed, index, wantsNumbers) : []
  if (genre === "log") Middle.omitFromLog(lines, loud)
  if (genre === "log") Noise.omitEchoes(lines)
  if (genre === "listing") Middle.omitFromListing(lines)
  if (genre === "file") Padding.groupHits(lines)
  const thinned = genre === "view" && Padding.thinNumbers(lines, rows)
  if (Genre.holdsFileLines(genre)) Padding.trimGutter(lines, rows)
  const shortened = genre === "listing" && Columns.dropRepeats(lines)
  if (genre !== "text" && genre !== "view") Padding.foldFolders(lines, genre === "file")
  if (genre === "log" || genre === "listing") Padding.squeeze(lines, genre === "listing")

  const cuts = Draft.splices(lines)
  const endsLine = text.endsWith("\n") || !Draft.isShown(lines.at(-1) ?? { gap: "" })
  const note = thinned ? THINNED_NOTE : shortened ? Columns.NOTE : ""
  const ending = `${endsLine ? "" : "\n"}${note}${marker}`
  const splices = [...cuts, [text.length, text.length, ending] as const]
  return text.length - Splice.shownChars(text.length, splices) < MIN_SAVED_CHARS ? whole : { splices, pointers }
}

/** The rows that the model sees in full, given the cuts that were made. */
export function rowsInView({ lines, rows }: Sheet, splices: ReadonlyArray<Cut.Splice>): Array<Gutter.Row | undefined> {
  let next = 0
  return lines.map((line, at) => {
    while (next < splices.length && splices[next]![1] <= line.start) next++
    const splice = splices[next]
    return splice && splice[0] <= line.start && splice[1] >= line.end ? undefined : rows[at]
  })
}
