export * as Jsonc from "./jsonc"
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser"

// The library's own `modify` re-indents the lines around an edit, which no later edit can undo. These two edits only
// insert and delete, at the offsets that the library's parser gives, and each is the other's exact inverse.

interface Token {
  readonly text: string
  readonly start: number
  readonly end: number
}

const end = (node: Node): number => node.offset + node.length
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to)

export const lineEnd = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n")

/** Absent for a text of only blanks and comments. Throws with the place of the first fault. */
export function parse(text: string): Node | undefined {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (!errors[0]) return root
  const line = text.slice(0, errors[0].offset).split("\n").length
  throw new Error(`it is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`)
}

/** Of two equal keys the last counts, as it does for the host. */
export const child = (object: Node, key: string): Node | undefined =>
  object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1]

export const inside = (text: string, container: Node): string => text.slice(container.offset + 1, end(container) - 1)

export const replaceInside = (text: string, container: Node, inner: string): string =>
  splice(text, container.offset + 1, end(container) - 1, inner)

/** The commas and comments between two offsets that have no value between them. */
function tokens(text: string, from: number, to: number): Token[] {
  const gap = text.slice(from, to)
  const scanner = createScanner(gap)
  const found: Token[] = []
  while (scanner.getPosition() < gap.length) {
    scanner.scan()
    const [start, stop] = [from + scanner.getTokenOffset(), from + scanner.getPosition()]
    if (text.slice(start, stop).trim()) found.push({ text: text.slice(start, stop), start, end: stop })
  }
  return found
}

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0]

/** Adds a last item to a list, or with `key` a last property to an object, in the style of its neighbours. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const eol = lineEnd(text)
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const last = container.children?.at(-1)
  const inner = inside(text, container)
  const outer = indentAt(text, container.offset)
  const indent = last && inner.includes("\n") ? indentAt(text, last.offset) : outer + unit
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `
  const onOwnLine = eol + indent + label + JSON.stringify(value, null, unit).replaceAll("\n", eol + indent)
  if (!inner.trim()) return replaceInside(text, container, onOwnLine + eol + outer)

  const entry = inner.includes("\n") ? onOwnLine : ` ${label}${JSON.stringify(value)}`
  const after = last ? end(last) : container.offset + 1
  const tail = tokens(text, after, end(container) - 1)
  const at = tail.at(-1)?.end ?? after
  if (tail.some((token) => token.text === ",")) return splice(text, at, at, `${entry},`)
  return splice(splice(text, at, at, entry), after, after, last ? "," : "")
}

/** Takes out a list's item or an object's property, with its comma and the blanks before it. Comments stay. */
export function remove(text: string, node: Node): string {
  const container = node.parent!
  const siblings = container.children!
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(node) + step])
  const from = previous ? end(previous) : container.offset + 1
  const before = tokens(text, from, node.offset)
  const after = tokens(text, end(node), next ? next.offset : end(container) - 1)
  const ownComma = after.find((token) => token.text === ",")
  const rest = (ownComma ? splice(text, ownComma.start, ownComma.end) : text).slice(end(node))
  // What follows on this line must not end up inside the comment above it.
  const keepsLine = before.at(-1)?.text.startsWith("//") && !/^\r?\n/.test(rest)
  const head = text.slice(0, keepsLine ? node.offset : (before.at(-1)?.end ?? from))
  const leadingComma = ownComma ? undefined : before.find((token) => token.text === ",")
  return (leadingComma ? splice(head, leadingComma.start, leadingComma.end) : head) + rest
}
