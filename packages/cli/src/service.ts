export * as Service from "./service"
import type { Client } from "@tenure/client"
import { Connect } from "@tenure/client/link/connect"
import { Effect } from "effect"
import { attempt, type Failure } from "./failure"
import { Self } from "./self"

/** A large store is checked page by page after a crash, which takes a while. */
const START_LIMIT_MS = 40_000

/** The user's service, started if need be. */
export const connect: Effect.Effect<Connect.Connection, Failure> = attempt(async () => {
  const found = await Connect.ensure(Self.target(), START_LIMIT_MS)
  // A token or a setting would go into the wrong store, and seem to have worked.
  if (process.env.TE_DATABASE_URL?.trim() && !found.info.node)
    throw new Error(
      "TE_DATABASE_URL is set, but the service that runs here does not use it. Give the command a TE_HOME of its own, or run `tenure stop` first.",
    )
  return found
})

export const ask = <A>(call: (client: Client) => Promise<A>): Effect.Effect<A, Failure> =>
  Effect.flatMap(connect, ({ client }) => attempt(() => call(client)))
