export * as Scrub from "./scrub"
import type { Event } from "@tenure/schema/event"
import { Redact } from "./redact"
import { SecretForms } from "./secret-forms"

export const MAX_TEXT_CHARS = 16_000
export const MAX_ERROR_CHARS = 2000
export const MAX_INPUT_CHARS = 64_000
export const MAX_INPUT_DEPTH = 16
/** What each string of an input shrinks to when the whole is too large. */
const SHORT_TEXT_CHARS = 500
/** Read beyond a cut, so that a secret which lies across it is still seen whole. */
const MARGIN_CHARS = 8000
/** Room for the note of what was left out, and for marks that are longer than their secrets. */
const SLACK_CHARS = 100

type Json = Event.Of<"tool.start">["input"]

function ends(whole: string, maxChars: number): string {
  const keep = maxChars / 2 - SLACK_CHARS
  const reach = keep + MARGIN_CHARS
  const [head, tail] =
    whole.length > 2 * reach
      ? [
          Redact.text(whole.slice(0, reach)).slice(0, -MARGIN_CHARS),
          Redact.text(whole.slice(-reach)).slice(MARGIN_CHARS),
        ]
      : halves(Redact.text(whole))
  const note = `[… cut from ${whole.length} characters …]`
  const joined = Redact.text(`${head.slice(0, keep)}\n${note}\n${tail.slice(-keep)}`.toWellFormed())
  return joined.length > maxChars ? note : joined
}

const halves = (whole: string): [string, string] => [whole.slice(0, whole.length >> 1), whole.slice(whole.length >> 1)]

function bound(whole: string, maxChars: number): { readonly text: string; readonly cut: boolean } {
  const redacted = whole.length > maxChars ? whole : Redact.text(whole)
  return redacted.length > maxChars ? { text: ends(whole, maxChars), cut: true } : { text: redacted, cut: false }
}

/** Redacts a text and, when it is too long, keeps its two ends. */
export const text = (whole: string, maxChars: number = MAX_TEXT_CHARS): string => bound(whole, maxChars).text

function walk(value: Json, maxChars: number, depth: number): Json {
  if (typeof value === "string") return text(value, maxChars)
  if (typeof value !== "object" || value === null) return value
  if (depth >= MAX_INPUT_DEPTH) return "[nested too deeply]"
  if (Array.isArray(value))
    return value.map((item: Json, index) =>
      isSecret(flagOf(value[index - 1]), item) ? Redact.MARK : walk(item, maxChars, depth + 1),
    )
  const { name } = value as { readonly name?: Json }
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      text(key, SHORT_TEXT_CHARS),
      isSecret(key === "value" && typeof name === "string" ? name : key, item)
        ? Redact.MARK
        : walk(item, maxChars, depth + 1),
    ]),
  )
}

/** In a list of arguments, a flag names the one after it. */
const flagOf = (item: unknown): string => (typeof item === "string" && /^--[\w-]{1,64}$/.test(item) ? item : "")

const isSecret = (key: string, value: unknown): boolean =>
  (typeof value === "string" || typeof value === "number") && value !== "" && SecretForms.isName(key)

/** Redacts a tool's input and bounds its depth and size, keeping its shape for as long as that fits. */
export function input(value: Json): Json {
  const fits = (candidate: Json): boolean => JSON.stringify(candidate ?? null).length <= MAX_INPUT_CHARS
  const full = walk(value, MAX_TEXT_CHARS, 0)
  if (fits(full)) return full
  const short = walk(full, SHORT_TEXT_CHARS, 0)
  return fits(short) ? short : text(JSON.stringify(short))
}

function toolEnd(given: Event.Of<"tool.end">): Event.Of<"tool.end"> {
  const output = bound(given.output, MAX_TEXT_CHARS)
  return {
    ...given,
    output: output.text,
    ...(output.cut && { output_chars: given.output_chars ?? given.output.length }),
    ...(typeof given.error === "string" && { error: text(given.error, MAX_ERROR_CHARS) }),
  }
}

/** An event as Tenure may keep it. Scrubbing it again changes nothing. */
export function event(given: Event.Info): Event.Info {
  if (given.type === "prompt") return { ...given, text: text(given.text) }
  if (given.type === "tool.start") return { ...given, input: input(given.input) }
  return given.type === "tool.end" ? toolEnd(given) : given
}
