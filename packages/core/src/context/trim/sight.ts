export * as Sight from "./sight"
import type { Gutter } from "./gutter"

/** Shorter lines, such as a closing brace, say too little about where they stand. */
const MIN_INDEXED_CHARS = 8
/** Bounds the work per line, however often a line has been seen. */
const PLACES_PER_LINE = 4

/** Lines that the model can see: an output, or what the agent wrote in a call. */
export interface Source {
  /** The short ID of its call. */
  readonly ref: string
  /** How a pointer names it. */
  readonly label: string
  /** What the agent wrote stays in view when the call's output is masked. */
  readonly written: boolean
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

export function remove(index: Index, source: Source): void {
  for (const line of source.rows) {
    const places = line && index.get(line.content)?.filter((place) => place.source !== source)
    if (line && places?.length) index.set(line.content, places)
    else if (line) index.delete(line.content)
  }
  source.rows = []
}

/** The longest stretch in view that is the same as `rows` from `first` on. */
export function longest(index: Index, rows: ReadonlyArray<Gutter.Row | undefined>, first: number): Match | undefined {
  let best: Match | undefined
  for (const place of index.get(rows[first]?.content ?? "") ?? []) {
    let count = 1
    while (rows[first + count] && rows[first + count]?.content === place.source.rows[place.row + count]?.content)
      count++
    if (count >= (best?.count ?? 0)) best = { ...place, count }
  }
  return best
}
