export * as Projects from "./projects"
import { Context, Effect, Layer } from "effect"
import { Background } from "../effect/background"
import { InstanceState } from "../effect/instance-state"
import { Settings } from "../setting/settings"
import { Caller } from "../team/caller"
import { PathProject } from "../team/path-project"
import { Identity } from "./identity"

export interface Interface {
  /** May run git, so never call it inside a transaction. */
  readonly of: (directory: string) => Effect.Effect<Identity.Info>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Projects") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const settings = yield* Settings.Service
    const identify = Effect.fnUntraced(function* (directory: string) {
      const identity = yield* Effect.promise(() => Identity.of(directory))
      // A cap or a switch must not lapse because the repository gained a remote.
      const inherit = Effect.forEach(identity.formers ?? [], (former) => settings.inherit(identity.id, former.id))
      yield* Background.survive("Carrying a project's settings over", inherit, undefined)
      return identity
    })
    // Not for ever: a directory can gain a remote, or be replaced by another repository.
    const identities = yield* InstanceState.make(identify, "1 minute")
    // A token's directory is on another machine, and git must not be asked about the one that has its name here.
    const of: Interface["of"] = (directory) =>
      Caller.Current.use(({ owner }) =>
        owner === null
          ? identities.get(directory)
          : Effect.succeed({ id: PathProject.ofToken(owner, directory), root: directory }),
      )
    return Service.of({ of })
  }),
)
