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
}

export function make(home: string): Interface {
  let url: string | undefined

  function explain(error: unknown): Failure {
    const cause = error instanceof Error ? error.message : String(error)
    if (url === undefined) return new Failure({ message: cause })
    const verb = error instanceof ServiceError ? `answered ${error.status}` : "cannot be reached"
    return new Failure({ message: `The team at ${url} ${verb}: ${cause.replace(/\.?$/, ".")}` })
  }

  const call: Interface["call"] = (limitMs, request) =>
    Effect.tryPromise({
      try: async (interrupted) => {
        url = undefined
        // Read each time, so that a new token needs no restart.
        const team = Membership.read(home)
        if (!team) throw new Error("This machine has left its team.")
        url = team.url
        return await request(createClient(team), {
          signal: AbortSignal.any([interrupted, AbortSignal.timeout(limitMs)]),
        })
      },
      catch: explain,
    })

  return { call, url: () => url }
}
