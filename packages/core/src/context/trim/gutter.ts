export * as Gutter from "./gutter"

/** A line as its content, apart from the line number or the diff's sign that a tool put before it. */
export interface Row {
  readonly content: string
  readonly number?: number
  readonly sign?: string
}

const NUMBERED = /^(?: {0,8}(?:Line )?|[^\s:]{1,240}\.\w{1,8}[:-])(\d{1,7})(→|\t|: ?|-|\| ?|$)/
const HUNK = /^@@ -\d/
const SIGNED = /^[ +-]/

/** Reads the styles of `cat -n`, `grep -n`, `rg`, unified diffs and the hosts' own read tools. */
export function rows(texts: ReadonlyArray<string>): Row[] {
  const matches = texts.map((text) => NUMBERED.exec(text))
  // Tools differ in whether a space follows the colon. Where one line lacks it, it is indentation in the others.
  const tight = matches.some((match, index) => match?.[2] === ":" && match[0].length < (texts[index]?.length ?? 0))
  const numberAt = (index: number): number => Number(matches[index]?.[1])
  let inHunk = false
  return texts.map((text, index) => {
    if (inHunk && SIGNED.test(text)) return { content: text.slice(1), sign: text[0] }
    inHunk = HUNK.test(text)
    const match = matches[index]
    const number = numberAt(index)
    // A number that does not count on from a neighbour may well be content.
    if (!match || (numberAt(index - 1) !== number - 1 && numberAt(index + 1) !== number + 1)) return { content: text }
    return { content: text.slice(match[0].length - (tight && match[2] === ": " ? 1 : 0)), number }
  })
}

/** How many spaces stand before a line's number. */
export function padding(text: string, row: Row): number {
  return row.number === undefined ? 0 : text.search(/\S/)
}
