export * as Draft from "./draft"
import { randomUUID } from "node:crypto"
import type { Event } from "@tenure/schema/event"

export type Origin = Pick<Event.Origin, "session" | "directory" | "parent" | "model">

type Own<Info> = Info extends unknown ? Omit<Info, keyof Event.Origin> & Partial<Origin> : never

/** An event without the fields that all events of one hook share. It may still override those. */
export type Info = Own<Event.Info>

/**
 * The ID of an event that more than one source may report: a hook, the transcript, an import. `key` is the host's own
 * name for the thing, such as a call's ID. `scope` is the session, or the host where a key is unique everywhere and
 * forks copy it.
 */
export const id = (scope: string, type: Event.Info["type"], key: string | number): string => `${scope}:${type}:${key}`

/** Real providers' IDs are long and random. A local server or a gateway may count from `call_0` in each session. */
export const isUnique = (key: string | undefined): key is string => key !== undefined && key.length >= 20

/** The ID of an event that only one hook reports. */
export const freshId = (): string => randomUUID()

export const complete = (host: string, origin: Omit<Event.Origin, "host">, draft: Info): Event.Info =>
  ({ host, ...origin, ...draft }) as Event.Info

/** For a transcript that does not say where its session ran: its cost still counts. */
export const UNKNOWN_DIRECTORY = "(unknown)"
