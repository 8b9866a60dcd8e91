export * as Arrival from "./arrival"
import { Scrub } from "@tenure/rules/scrub"
import type { Event } from "@tenure/schema/event"
import type { Field } from "@tenure/schema/field"
import { Predicate } from "effect"
import { Member } from "../session/member"

/** An event on its way into the journal. */
export interface Info {
  readonly event: Event.Info
  readonly session: string
  readonly at: number
  /** Tells an exact retry from another event under the same ID. */
  readonly digest: string
}

const sortKeys = (_: string, value: unknown): unknown =>
  Predicate.isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value

export function make(
  given: Event.Info,
  now: number,
  known: (settings: Field.Environment) => Field.Environment,
  lagMs: number = 0,
): Info {
  const event = Scrub.event(given)
  // A host's clock may run ahead, and a time in the future would hold the window open.
  const at = Math.floor(Math.max(0, Math.min(event.at === undefined ? now : event.at + lagMs, now)))
  const digest = Bun.hash.xxHash64(JSON.stringify(event, sortKeys)).toString(36)
  return {
    event: { ...event, at, settings: event.settings && known(event.settings) },
    session: Member.keyOf(event),
    at,
    digest,
  }
}

export const parentOf = ({ event }: Info): string | undefined =>
  event.parent === undefined ? undefined : Member.keyOf({ host: event.host, session: event.parent })

export const needsLiveSession = ({ event }: Info): boolean => event.type === "end" && event.if_live === true

/** Cuts after each `end`, so that what follows one opens a new stretch. One that needs a live session stands alone. */
export function segments(arrivals: readonly Info[]): Info[][] {
  const result: Info[][] = [[]]
  for (const arrival of arrivals) {
    if (needsLiveSession(arrival)) result.push([])
    result.at(-1)!.push(arrival)
    if (arrival.event.type === "end") result.push([])
  }
  return result.filter((segment) => segment.length > 0)
}
