export * as Seen from "./seen"

const FILTER_BYTES = 4096
const LINES_PER_FILTER = 2500
const BIT_MASK = FILTER_BYTES * 8 - 1

/**
 * The last few thousand lines, as two Bloom filters in base64: when the newer is full, the older is forgotten.
 * So its size is fixed, and about one new line in thirty passes for an old one.
 */
export interface State {
  readonly newer: string
  readonly older: string
  readonly lines: number
}

/** How much of a text had been seen before, in characters. */
export interface Share {
  readonly old: number
  readonly all: number
}

export const empty: State = { newer: "", older: "", lines: 0 }

/** Measures each text against what was seen before this call, then remembers them all. */
export function take(state: State, texts: ReadonlyArray<ReadonlyArray<string>>): { state: State; shares: Share[] } {
  const [before, older, newer] = [decode(state.newer), decode(state.older), decode(state.newer)]
  let lines = state.lines
  const shares = texts.map((text) => {
    const share = { old: 0, all: 0 }
    for (const line of text) {
      const hash = Bun.hash.xxHash32(line)
      share.all += line.length
      if (holds(before, hash) || holds(older, hash)) share.old += line.length
      if (!holds(newer, hash)) lines++
      for (const bit of bitsOf(hash)) newer[bit >> 3]! |= 1 << (bit & 7)
    }
    return share
  })
  const encoded = newer.toBase64()
  const full = lines >= LINES_PER_FILTER
  return { shares, state: full ? { newer: "", older: encoded, lines: 0 } : { ...state, newer: encoded, lines } }
}

const decode = (filter: string): Uint8Array =>
  filter === "" ? new Uint8Array(FILTER_BYTES) : Uint8Array.fromBase64(filter)
const bitsOf = (hash: number): number[] => [hash & BIT_MASK, (hash >>> 16) & BIT_MASK]
const holds = (filter: Uint8Array, hash: number): boolean =>
  bitsOf(hash).every((bit) => filter[bit >> 3]! & (1 << (bit & 7)))
