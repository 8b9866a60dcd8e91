export * as Text from "./text"

/** Control characters, and the marks that turn the direction of text around. */
const ACTIVE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`

/** One line that a terminal only shows. */
export const inert = (text: string): string => text.replace(/\r?\n|\t/g, " ").replace(ACTIVE, escape)

export const inertLines = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(ACTIVE, (char) => (char === "\n" || char === "\t" ? char : escape(char)))

/** `JSON.stringify` leaves the eight-bit controls as they are. Escaped, they are the same value. */
export const inertJson = (json: string): string => json.replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape)

export const clip = (text: string, chars: number): string =>
  text.length > chars ? `${text.slice(0, chars - 1).toWellFormed()}…` : text
