export * as Hooks from "./hooks"
import type { Errors } from "@tenure/core/errors"
import type { Event } from "@tenure/schema/event"
import { Context, type Effect } from "effect"

export interface Call extends Pick<Event.Origin, "host" | "pid" | "settings"> {
  readonly event?: string
  readonly body: string
}

export interface Answer {
  readonly reply: object
  readonly headers: Readonly<Record<string, string>>
}

/** Answers hooks in their hosts' own formats, which the server does not know. */
export class Service extends Context.Service<
  Service,
  { readonly answer: (call: Call) => Effect.Effect<Answer, Errors.Any> }
>()("@tenure/Hooks") {}
