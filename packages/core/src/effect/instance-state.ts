export * as InstanceState from "./instance-state"
import { Duration, Effect, Exit, type Scope, ScopedCache } from "effect"

const MAX_INSTANCES = 4096

/** State for each project or directory, made on first use in a scope of its own that closes when it is dropped. */
export interface Interface<A, E> {
  readonly get: (key: string) => Effect.Effect<A, E>
  readonly invalidateAll: Effect.Effect<void>
}

export const make = Effect.fnUntraced(function* <A, E>(
  init: (key: string) => Effect.Effect<A, E, Scope.Scope>,
  lifetime: Duration.Input = Duration.infinity,
): Effect.fn.Return<Interface<A, E>, never, Scope.Scope> {
  const cache = yield* ScopedCache.makeWith({
    lookup: init,
    capacity: MAX_INSTANCES,
    // A failure is not remembered, so the next use tries again.
    timeToLive: (exit) => (Exit.isSuccess(exit) ? lifetime : Duration.zero),
  })
  return { get: (key) => ScopedCache.get(cache, key), invalidateAll: ScopedCache.invalidateAll(cache) }
})
