export * as Loose from "./loose"

// Hosts change their payloads without notice, so a field of the wrong type reads as absent.

export type Fields = Readonly<Record<string, unknown>>

const NONE: Fields = Object.freeze({})

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value)

export const fields = (value: unknown): Fields => (isFields(value) ? value : NONE)

export const list = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : [])

/** An empty string is absent too. */
export const text = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined)

/** Digits in quotes count too: read as absent, they would be a wrong total with no warning. */
export function count(value: unknown): number {
  const number = typeof value === "string" ? Number(value) : value
  return Number.isSafeInteger(number) ? Math.max(0, number as number) : 0
}

/** Unix ms from an ISO date. */
export const time = (value: unknown): number | undefined =>
  (typeof value === "string" && Math.max(0, Date.parse(value))) || undefined

/** The value of a JSON text, or nothing. */
export function parse(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

/** A message's content as the model APIs write it: a string, or a list of blocks of which some have `text`. */
export const prose = (content: unknown): string =>
  text(content) ??
  list(content)
    .flatMap((block) => text(fields(block).text) ?? [])
    .join("\n")
