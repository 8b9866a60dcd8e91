export * as Signal from "./signal"
import { Deferred, Effect } from "effect"

/** Says "look again" and carries no data: what changed is in the store. */
export interface Interface {
  readonly notify: Effect.Effect<void>
  /** Call it before looking. The effect it returns ends at the next notice or after `ms`, so none is missed. */
  readonly listen: () => (ms: number) => Effect.Effect<void>
}

export function make(): Interface {
  let next = Deferred.makeUnsafe<void>()
  return {
    notify: Effect.suspend(() => {
      const current = next
      next = Deferred.makeUnsafe<void>()
      return Effect.asVoid(Deferred.succeed(current, undefined))
    }),
    listen: () => {
      const current = next
      // Waiters resume on a later tick, so that whoever notified answers its own caller first.
      return (ms) => Effect.andThen(Effect.timeoutOption(Deferred.await(current), ms), Effect.yieldNow)
    },
  }
}
