export * as Key from "./key"
import { Result, Schema } from "effect"

/** A reading with a `value` and a `problem` is one that was moved into range. */
export type Reading<A> = { readonly value: A; readonly problem?: string } | { readonly problem: string }

/** A setting: its name, its default, and how to read the text that a user gave for it. */
export interface Info<A> {
  readonly name: string
  readonly description: string
  readonly fallback: A
  readonly read: (text: string) => Reading<A>
}

const YES = ["true", "1", "on", "yes"]
const NO = ["false", "0", "off", "no"]

export const toggle = (name: string, fallback: boolean, description: string): Info<boolean> => ({
  name,
  description,
  fallback,
  read: (text) => {
    const word = text.toLowerCase()
    return YES.includes(word) || NO.includes(word)
      ? { value: YES.includes(word) }
      : { problem: "it is neither true nor false" }
  },
})

export const number = <Fallback extends number | undefined>(
  name: string,
  fallback: Fallback,
  description: string,
  range: { readonly floor?: number; readonly max?: number } = {},
): Info<number | Fallback> => ({
  name,
  description,
  fallback,
  read: (text) => {
    const value = Number(text)
    const { floor, max = Number.MAX_SAFE_INTEGER / 4 } = range
    if (!Number.isFinite(value)) return { problem: "it is not a number" }
    if (floor !== undefined && value < floor) return { value: floor, problem: `it acts as ${floor}, the least allowed` }
    return value < 0 || value > max ? { problem: `it is not between 0 and ${max}` } : { value }
  },
})

export const schema = <A, Fallback>(
  name: string,
  fallback: Fallback,
  description: string,
  shape: Schema.Decoder<A>,
): Info<A | Fallback> => {
  // A misspelt key that was dropped would leave a default in force, with nothing said.
  const decode = Schema.decodeUnknownResult(shape, { onExcessProperty: "error" })
  // The same text is read on every hook, so its last reading is kept.
  let last: { readonly text: string; readonly reading: Reading<A> } | undefined
  const read = (text: string): Reading<A> =>
    Result.match(decode(text), {
      onSuccess: (value) => ({ value }),
      onFailure: ({ message }) => ({ problem: message }),
    })
  return {
    name,
    description,
    fallback,
    read: (text) => (last?.text === text ? last : (last = { text, reading: read(text) })).reading,
  }
}

export const json = <A>(name: string, fallback: A, description: string, shape: Schema.Decoder<A>): Info<A> =>
  schema(name, fallback, description, Schema.fromJsonString(shape))

/** The name of a setting that each host has of its own. */
export const ofHost = (host: string, suffix: string): string =>
  `${host.toLowerCase().replace(/[^a-z0-9]+/g, "_")}_${suffix}`
