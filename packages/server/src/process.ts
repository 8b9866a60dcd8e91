export * as Process from "./process"
import type { Errors } from "@tenure/core/errors"
import type { Team } from "@tenure/schema/team"
import { Context, type Effect } from "effect"

/** What the API is told about the process that serves it. */
export interface Interface {
  readonly version: string
  readonly token: string
  /** Whether a request may name this host. Any other name is how a web page reaches a local port. */
  readonly answersTo: (hostname: string) => boolean
  /** Notes that someone used the service. */
  readonly touch: () => void
  /** Begins the shutdown and returns at once. */
  readonly stop: Effect.Effect<void>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Process") {}

/** The events that shims kept on this machine while no service answered. */
export class Spooled extends Context.Service<Spooled, { readonly drain: Effect.Effect<void, Errors.Store> }>()(
  "@tenure/Spooled",
) {}

/** This machine's link to its team, if it is in one. */
export class Forwarding extends Context.Service<
  Forwarding,
  { readonly flush: Effect.Effect<Team.Link, Errors.Store> }
>()("@tenure/Forwarding") {}
