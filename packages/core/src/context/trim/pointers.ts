export * as Pointers from "./pointers"
import { Draft } from "./draft"
import type { Gutter } from "./gutter"
import { Sight } from "./sight"

/** A pointer makes the agent look elsewhere, so it has to be worth that. */
const MIN_SAVED_CHARS = 160

/**
 * Replaces stretches that are still in view with a pointer. A stretch's first line stays, so that the
 * agent can find the place. `rows` is `undefined` where a line must stay. Returns what was pointed to.
 * An agent that `wantsNumbers`, as with `cat -n`, is not sent to lines that have none.
 */
export function place(
  lines: ReadonlyArray<Draft.Line>,
  rows: ReadonlyArray<Gutter.Row | undefined>,
  index: Sight.Index,
  wantsNumbers: boolean,
): Sight.Match[] {
  const placed: Sight.Match[] = []
  for (let first = 0; first < lines.length;) {
    const match = Sight.longest(index, rows, first)
    const replaced =
      match !== undefined &&
      match.count > 1 &&
      !(wantsNumbers && rows[first]?.number && !match.source.rows[match.row]?.number) &&
      Draft.omit(lines.slice(first + 1, first + match.count), describe(match), MIN_SAVED_CHARS)
    if (replaced) placed.push(match)
    first += replaced ? match.count : 1
  }
  return placed
}

function describe({ source, row, count }: Sight.Match): string {
  const numbers = source.rows.slice(row + 1, row + count).flatMap((line) => line?.number ?? [])
  const [from = 0, to = 0] = [numbers[0], numbers.at(-1)]
  // A search's hits have numbers too, but they are no range.
  const range = to > from && to - from === numbers.length - 1 ? `, lines ${from}-${to}` : ""
  return `${Draft.count(count - 1, "line")} as above in ${source.label}${range}`
}
