export * as Sight from "./sight"
import type { Gutter } from "./gutter"

/** Shorter lines, such as a closing brace, say too little about where they stand. */
const MIN_INDEXED_CHARS = 8
/** Bounds the work per line, however often a line has been seen. */
const PLACES_PER_LINE = 8

/** Lines that the model can see: an output, or what the agent wrote in a call. */
export interface Source {
  /** The short ID of its call. */
  readonly ref: string
  /** How a pointer names it. */
  label: string
  /** What the agent wrote stays in view when the call's output is masked. */
  readonly written: boolean
  /** Only some of its line numbers are shown. */
  readonly thinned: boolean
  /** A line that was cut is `undefined`. */
  rows: ReadonlyArray<Gutter.Row | undefined>
}

export interface Place {
  readonly source: Source
  readonly row: number
}

/** Where each line in view stands, latest last. */
export type Index = Map<string, Place[]>

export interface Match extends Place {
  readonly count: number
}

export function add(index: Index, source: Source): void {
  source.rows.forEach((line, row) => {
    if (!line || line.content.length < MIN_INDEXED_CHARS) return
    const places = index.get(line.content)
    if (!places) index.set(line.content, [{ source, row }])
    else if (places.push({ source, row }) > PLACES_PER_LINE) places.shift()
  })
}

/** Takes a source's lines out of view, but for the `kept` ones. */
export function narrow(index: Index, source: Source, kept: ReadonlySet<number>): void {
  const rows: Array<Gutter.Row | undefined> = []
  source.rows.forEach((line, row) => {
    if (kept.has(row)) rows[row] = line
    if (!line || kept.has(row)) return
    const places = index.get(line.content)?.filter((place) => place.source !== source || place.row !== row)
    if (places?.length) index.set(line.content, places)
    else index.delete(line.content)
  })
  source.rows = rows
}

/** The longest stretch in view that is the same as `rows` from `first` on, up to the next `fixed` line. */
export function longest(
  index: Index,
  rows: ReadonlyArray<Gutter.Row | undefined>,
  first: number,
  fixed: ReadonlyArray<boolean>,
): Match | undefined {
  const opening = rows[first]
  if (!opening) return undefined
  let best: Match | undefined
  for (const { source, row } of index.get(opening.content) ?? []) {
    // A diff's lines may repeat those of a file, for as long as their sign stays the same.
    const plain = opening.sign !== undefined && source.rows[row]?.sign === undefined
    let count = 0
    for (; count === 0 || !fixed[first + count]; count++) {
      const [line, seen] = [rows[first + count], source.rows[row + count]]
      if (!line || line.content !== seen?.content) break
      if (plain ? line.sign !== opening.sign || seen.sign !== undefined : line.sign !== seen.sign) break
    }
    if (count >= (best?.count ?? 1)) best = { source, row, count }
  }
  return best
}
