export * as Server from "./server"
import { layerHttpServices, make } from "@effect/platform-bun/BunHttpServer"
import { Effect, Layer, Schema, type Scope } from "effect"
import { HttpRouter, type HttpServer } from "effect/http"
import { routes } from "./routes"

export const LOOPBACK = "127.0.0.1"
export const isLoopback = (hostname: string): boolean => [LOOPBACK, "localhost", "[::1]"].includes(hostname)

/** Shims hold requests open, so a shutdown that waited for all of them would never end. */
const GRACE_MS = 150

export class ListenError extends Schema.TaggedError<ListenError>()("Server.ListenError", { message: Schema.String }) {}

/** Takes the port. Requests are turned away until `layer` is built on it. */
export function listen(
  port: number,
  hostname: string = LOOPBACK,
): Effect.Effect<HttpServer.HttpServer["Service"], ListenError, Scope.Scope> {
  // Bun's own limit answers without naming the cause, so `Body` enforces ours.
  const options = {
    port,
    hostname,
    development: false,
    gracefulShutdownTimeout: GRACE_MS,
    maxRequestBodySize: Number.MAX_SAFE_INTEGER,
  }
  const refuse = (error: unknown): Effect.Effect<never, ListenError> =>
    Effect.fail(
      new ListenError({
        message: `Cannot listen on ${hostname}:${port}: ${error instanceof Error ? error.message : String(error)}`,
      }),
    )
  return make(options).pipe(Effect.catch(refuse), Effect.catchDefect(refuse))
}

export const portOf = ({ address }: HttpServer.HttpServer["Service"]): number => ("port" in address ? address.port : 0)

/** Serves the API, given core's services, a `Process` and a server that listens. */
export const layer = HttpRouter.serve(routes, { disableLogger: true, disableListenLog: true }).pipe(
  Layer.provide(layerHttpServices),
)
