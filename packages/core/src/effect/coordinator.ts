export * as Coordinator from "./coordinator"
import { Deferred, Effect, Exit, type Scope } from "effect"
import { Background } from "./background"

/** Runs at most one pass for a key at a time. Different keys run side by side. */
export interface Interface {
  /** Asks for a pass and returns at once. Wakes that come before it starts share it. */
  readonly wake: (key: string) => Effect.Effect<void>
  /** Waits for a pass that starts after this call. */
  readonly join: (key: string) => Effect.Effect<void>
}

export const make = Effect.fnUntraced(function* <E>(
  name: string,
  pass: (key: string) => Effect.Effect<void, E>,
): Effect.fn.Return<Interface, never, Scope.Scope> {
  const scope = yield* Effect.scope
  const context = yield* Effect.context()
  /** A key is present while it runs, with the pass that is wanted next, if any. */
  const wanted = new Map<string, Deferred.Deferred<void> | undefined>()

  const drain = Effect.fnUntraced(function* (key: string) {
    for (let done = wanted.get(key); done; done = wanted.get(key)) {
      wanted.set(key, undefined)
      yield* Background.survive(name, pass(key), undefined)
      Deferred.doneUnsafe(done, Exit.void)
    }
    wanted.delete(key)
  })

  const request = Effect.fnUntraced(function* (key: string) {
    const running = wanted.has(key)
    const done = wanted.get(key) ?? Deferred.makeUnsafe<void>()
    wanted.set(key, done)
    // The pass gets the service's context, so that it never joins a transaction of whoever woke it.
    if (!running) yield* Effect.forkIn(Effect.setContext(drain(key), context), scope)
    return done
  }, Effect.uninterruptible)

  return { wake: (key) => Effect.asVoid(request(key)), join: (key) => Effect.flatMap(request(key), Deferred.await) }
})
