export * as Answer from "./answer"
import { Option, Schema } from "effect"

/** Reads the JSON in a model's answer, which may stand in a fence, among sentences, or after drafts: the last that fits. */
export function reader<A>(schema: Schema.Decoder<A>): (answer: string) => A | undefined {
  const decode = Schema.decodeUnknownOption(Schema.fromJsonString(schema))
  return (answer) => {
    for (const text of bracketed(answer).toReversed()) {
      const found = decode(text)
      if (Option.isSome(found)) return found.value
    }
    return undefined
  }
}

/** A number, which some models put in quotes. */
export const Numeric = Schema.Union([Schema.Finite, Schema.FiniteFromString])

/** The outermost stretches of a text that open with a brace or a bracket and close again. */
function bracketed(text: string): string[] {
  const open: number[] = []
  const spans: Array<readonly [number, number]> = []
  let inString = false
  for (let at = 0; at < text.length; at++) {
    const char = text[at]
    if (inString) {
      if (char === "\\") at++
      else inString = char !== '"' && char !== "\n"
    } else if (char === '"') inString = open.length > 0
    else if (char === "{" || char === "[") open.push(at)
    else if ((char === "}" || char === "]") && open.length > 0) {
      const from = open.pop()!
      while (spans.length > 0 && spans.at(-1)![0] > from) spans.pop()
      spans.push([from, at + 1])
    }
  }
  // What lies inside JSON that was cut short is no answer.
  const torn = open.find((at) => /^.\s*["[{]/.test(text.slice(at, at + 20))) ?? text.length
  return spans.filter(([from]) => from < torn).map(([from, to]) => text.slice(from, to))
}
