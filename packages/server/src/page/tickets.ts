export * as Tickets from "./tickets"
import { randomBytes } from "node:crypto"
import type { Dashboard } from "@tenure/schema/dashboard"
import { Clock, Context, Effect, Layer } from "effect"

export const LIFE_MS = 10 * 60_000
export const MAX_OPEN = 100

/** An address ends up in a browser's history and on a command line, so it holds a ticket in place of the token. */
export interface Interface {
  readonly issue: (token: string) => Effect.Effect<Dashboard.Ticket>
  /** The token, once, and only in time. */
  readonly redeem: (ticket: string) => Effect.Effect<string | undefined>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Tickets") {}

export const layer = Layer.sync(Service, () => {
  /** Oldest first. */
  const open = new Map<string, { readonly token: string; readonly expires_at: number }>()
  return Service.of({
    issue: (token) =>
      Effect.map(Clock.currentTimeMillis, (now) => {
        const [ticket, expires_at] = [randomBytes(18).toString("base64url"), now + LIFE_MS]
        if (open.size === MAX_OPEN) open.delete(open.keys().next().value!)
        open.set(ticket, { token, expires_at })
        return { ticket, expires_at }
      }),
    redeem: (ticket) =>
      Effect.map(Clock.currentTimeMillis, (now) => {
        const found = open.get(ticket)
        open.delete(ticket)
        return found && now < found.expires_at ? found.token : undefined
      }),
  })
})
