export * as Service from "./service"
import type { Client } from "@tenure/client"
import { Connect } from "@tenure/client/link/connect"
import { Effect } from "effect"
import { attempt, type Failure } from "./failure"
import { Self } from "./self"

/** A large store is checked page by page after a crash, which takes a while. */
const START_LIMIT_MS = 40_000

/** The user's service, started if need be. */
export const connect: Effect.Effect<Connect.Connection, Failure> = attempt(() =>
  Connect.ensure(Self.target(), START_LIMIT_MS),
)

export const ask = <A>(call: (client: Client) => Promise<A>): Effect.Effect<A, Failure> =>
  Effect.flatMap(connect, ({ client }) => attempt(() => call(client)))
