export * as Excerpt from "./excerpt"

/** The two ends of a long text. */
export function ends(text: string, maxChars: number, gap: string = "\n"): string {
  const half = Math.floor(maxChars / 2)
  return text.length <= maxChars ? text : `${text.slice(0, half)}${gap}${text.slice(-half)}`
}

/** A text as one short line with no control characters, fit for a terminal or a prompt. */
export function line(text: string, maxChars: number): string {
  const flat = ends(text, maxChars * 4)
    .replaceAll(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim()
  return ends(flat, maxChars, " … ").toWellFormed()
}
