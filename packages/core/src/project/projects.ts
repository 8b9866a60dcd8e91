export * as Projects from "./projects"
import { Context, Effect, Layer } from "effect"
import { InstanceState } from "../effect/instance-state"
import { Identity } from "./identity"

export interface Interface {
  /** May run git, so never call it inside a transaction. */
  readonly of: (directory: string) => Effect.Effect<Identity.Info>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Projects") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    // Not for ever: a directory can gain a remote, or be replaced by another repository.
    const identities = yield* InstanceState.make(
      (directory) => Effect.promise(() => Identity.of(directory)),
      "1 minute",
    )
    return Service.of({ of: identities.get })
  }),
)
