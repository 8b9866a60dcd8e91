export * as Pointers from "./pointers"
import { Draft } from "./draft"
import type { Gutter } from "./gutter"
import { Sight } from "./sight"

/** A pointer makes the agent look elsewhere, so it has to be worth that. */
const MIN_SAVED_CHARS = 100
/** A short change is easier to check where it stands. */
const MIN_SAVED_DIFF_CHARS = 300
const OPENING_TAG = /^<(?:system-reminder|warning|notice)>$/
const SIGNED_LINE: Readonly<Record<string, string>> = { "+": "added line", "-": "removed line", " ": "unchanged line" }

/**
 * Replaces stretches that are still in view with a pointer. A stretch's first line stays, so that the
 * agent can find the place. `rows` is `undefined` where a line is gone, and `fixed` where it must stay.
 * An agent that `wantsNumbers`, as with `cat -n`, is not sent to lines that lack them. Returns what was pointed to.
 */
export function place(
  lines: ReadonlyArray<Draft.Line>,
  rows: ReadonlyArray<Gutter.Row | undefined>,
  fixed: ReadonlyArray<boolean>,
  index: Sight.Index,
  wantsNumbers: boolean,
): Sight.Match[] {
  const placed: Sight.Match[] = []
  for (let first = 0; first < lines.length;) {
    const match = Sight.longest(index, rows, first, fixed)
    const replaced =
      match !== undefined &&
      match.count > 1 &&
      !(wantsNumbers && rows[first]?.number && (match.source.thinned || !match.source.rows[match.row]?.number)) &&
      point(lines.slice(first, first + match.count), match, rows[first]!)
    if (replaced) placed.push(match)
    first += replaced ? match.count : 1
  }
  return placed
}

function point(stretch: ReadonlyArray<Draft.Line>, match: Sight.Match, opening: Gutter.Row): boolean {
  const tag = stretch[0]!.text
  // A host's notice goes as a whole, so that no tag is left open.
  if (OPENING_TAG.test(tag) && stretch.findLast(({ text }) => text !== "")!.text === tag.replace("<", "</"))
    return Draft.omit(stretch, `the same ${tag.slice(1, -1)} as in ${match.source.label}`, MIN_SAVED_CHARS)
  const minChars = opening.sign === undefined ? MIN_SAVED_CHARS : MIN_SAVED_DIFF_CHARS
  return Draft.omit(stretch.slice(1), describe(match, opening), minChars)
}

function describe({ source, row, count }: Sight.Match, { sign }: Gutter.Row): string {
  const numbers = source.rows.slice(row + 1, row + count).flatMap((line) => line?.number ?? [])
  const [from = 0, to = 0] = [numbers[0], numbers.at(-1)]
  // A search's hits have numbers too, but they are no range.
  const range = to > from && to - from === numbers.length - 1 ? `, lines ${from}-${to}` : ""
  const noun = sign === undefined || source.rows[row]?.sign ? "line" : SIGNED_LINE[sign]!
  return `${Draft.count(count - 1, noun)} as above in ${source.label}${range}`
}
