export * as Background from "./background"
import { Cause, Effect } from "effect"

/** Background work has no caller to fail to: log what went wrong, and go on with `fallback`. */
export function survive<A, E, R, B>(
  name: string,
  work: Effect.Effect<A, E, R>,
  fallback: B,
): Effect.Effect<A | B, never, R> {
  return Effect.catchCause(work, (cause) =>
    Cause.hasInterruptsOnly(cause) ? Effect.interrupt : Effect.as(Effect.logError(`${name} failed`, cause), fallback),
  )
}

export function every<E, R>(
  name: string,
  ms: number,
  work: Effect.Effect<unknown, E, R>,
): Effect.Effect<never, never, R> {
  return Effect.forever(Effect.andThen(Effect.sleep(ms), survive(name, work, undefined)))
}
