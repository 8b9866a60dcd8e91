import { type Context, type Effect, type Layer, ManagedRuntime } from "effect"

export interface Runtime<Shape, Provided> {
  readonly runPromise: <A, E>(use: (service: Shape) => Effect.Effect<A, E, Provided>) => Promise<A>
  /** Stops the fibers and closes what the layer opened. */
  readonly dispose: () => Promise<void>
}

/** Lets Promise code call a service. The layer is built at the first call, once. */
export function makeRuntime<Id extends Provided, Shape, Provided, E>(
  service: Context.Service<Id, Shape>,
  layer: Layer.Layer<Provided, E>,
): Runtime<Shape, Provided> {
  const runtime = ManagedRuntime.make(layer)
  return { runPromise: (use) => runtime.runPromise(service.use(use)), dispose: () => runtime.dispose() }
}
