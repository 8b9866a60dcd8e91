export * as Uplink from "./uplink"
import { type Client, createClient } from "@tenure/client"
import { Membership } from "@tenure/client/link/membership"
import { ServiceError } from "@tenure/client/transport"
import { Data, Effect } from "effect"

export class Failure extends Data.TaggedError("Uplink.Failure")<{ readonly message: string }> {}

/** Calls to the team's service. */
export interface Interface {
  readonly call: <A>(
    limitMs: number,
    request: (client: Client, options: { readonly signal: AbortSignal }) => Promise<A>,
  ) => Effect.Effect<A, Failure>
  readonly url: () => string | undefined
  /** Changes with the team and with the token, and gives neither away. */
  readonly peer: Effect.Effect<string, Failure>
}

export function make(home: string): Interface {
  let url: string | undefined

  function explain(error: unknown): Failure {
    const cause = error instanceof Error ? error.message : String(error)
    if (url === undefined) return new Failure({ message: cause })
    const verb = error instanceof ServiceError ? `answered ${error.status}` : "cannot be reached"
    const refused = error instanceof ServiceError && error.status === 401
    const advice = refused ? " `tenure team join` takes a new one from TE_TOKEN." : ""
    return new Failure({ message: `The team at ${url} ${verb}: ${cause.replace(/\.?$/, ".")}${advice}` })
  }

  /** Read each time, so that a new token needs no restart. */
  function membership(): Membership.Info {
    url = undefined
    const team = Membership.read(home)
    if (!team) throw new Error("This machine has left its team.")
    url = team.url
    return team
  }

  const call: Interface["call"] = (limitMs, request) =>
    Effect.tryPromise({
      try: async (interrupted) => {
        return await request(createClient(membership()), {
          signal: AbortSignal.any([interrupted, AbortSignal.timeout(limitMs)]),
        })
      },
      catch: explain,
    })

  const peer = Effect.try({ try: () => Bun.SHA256.hash(JSON.stringify(membership()), "base64url"), catch: explain })

  return { call, peer, url: () => url }
}
