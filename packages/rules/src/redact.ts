export * as Redact from "./redact"
import { SecretForms } from "./secret-forms"
import { Splice } from "./splice"

export const MARK = "[redacted]"
const MAX_PASSES = 8
/** How many times over a text may have been quoted, as a JSON log inside a JSON answer is twice. */
const MAX_QUOTINGS = 5
/** The end of a secret is searched again, since it may have run on into the name of the next. */
const OVERLAP_CHARS = 128

const QUOTES = /^(\\{0,3}["'`]|)(.*?)(?:\\{0,3}["'`])?$/s
const LINE_WITH_BACKSLASH = /^[^\r\n\\]*\\.*/gm
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["'\\/nrt])/g
const CHARACTER = new RegExp(`${ESCAPE.source}|[^]`, "g")

type Span = readonly [from: number, to: number]

function matchesOf(pattern: RegExp, given: string): Span[] {
  const spans: Span[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(given); match !== null; match = pattern.exec(given)) {
    const [, opening, secret] = QUOTES.exec(match[2]!)!
    const from = match.index + match[1]!.length + opening!.length
    spans.push([from, from + secret!.length])
    pattern.lastIndex = Math.max(from, match.index + 1, pattern.lastIndex - OVERLAP_CHARS)
  }
  return spans
}

const unescape = (escape: string): string => (escape === "\\'" ? "'" : JSON.parse(`"${escape}"`))

/** Where in a line each character of its unescaped form starts, and then where the line ends. */
function offsetsOf(line: string, start: number): number[] {
  return [...Array.from(line.matchAll(CHARACTER), ({ index }) => start + index), start + line.length]
}

function quotedSecrets(line: string, start: number, quotings: number): Span[] {
  const plain = line.replace(ESCAPE, unescape)
  const spans = plain === line ? [] : secrets(plain, quotings + 1)
  if (spans.length === 0) return spans
  const offsets = offsetsOf(line, start)
  return spans.map(([from, to]) => [offsets[from]!, offsets[to]!])
}

/** Every pattern sees the same text, so that none takes away the name that another goes by. */
function secrets(given: string, quotings: number): Span[] {
  const patterns = SecretForms.likelyIn(given)
  const plain = patterns.flatMap((pattern) => matchesOf(pattern, given))
  if (quotings === MAX_QUOTINGS || !given.includes("\\")) return plain
  const lines = [...given.matchAll(LINE_WITH_BACKSLASH)]
  return plain.concat(lines.flatMap((line) => quotedSecrets(line[0], line.index, quotings)))
}

function pass(given: string): string {
  const marks: [from: number, to: number, marker: string][] = []
  for (const [from, to] of secrets(given, 0).toSorted((one, other) => one[0] - other[0])) {
    const last = marks.at(-1)
    if (last && from <= last[1]) last[1] = Math.max(last[1], to)
    else marks.push([from, to, MARK])
  }
  return Splice.apply(given, marks)
}

/** Replaces each secret with a mark. The name that a secret goes by stays. Redacting the result changes nothing. */
export function text(given: string): string {
  // Taking one secret out can bring another to light. Only a text made to that end needs many passes.
  for (let passes = 0, before = given; passes < MAX_PASSES; passes++) {
    const after = pass(before)
    if (after === before) return after
    before = after
  }
  return MARK
}
