import { ApiError } from "@tenure/protocol/api-error"
import { Failures } from "@tenure/protocol/middleware"
import { Cause, Effect, Layer } from "effect"
import { HttpServerRequest } from "effect/http"
import { HttpApiError } from "effect/http-api"
import { Body } from "./body"
import { Meter } from "./meter"
import { Process } from "./process"

/** A schema's message quotes the value it refused, which can be megabytes. */
const MAX_MESSAGE_CHARS = 600
const PARTS: Partial<Record<string, string>> = { Payload: "body", Query: "query", Headers: "headers", Params: "path" }

function shorten(text: string): string {
  const half = MAX_MESSAGE_CHARS / 2
  return (text.length > MAX_MESSAGE_CHARS ? `${text.slice(0, half)} … ${text.slice(-half)}` : text)
    .replace(/\n\s*/g, " ")
    .toWellFormed()
}

function explain<E>(cause: Cause.Cause<E>): Effect.Effect<never, E | ApiError.Invalid | ApiError.Unavailable> {
  const error: unknown = Cause.squash(cause)
  const refused = HttpApiError.HttpApiSchemaError.is(error) ? error : undefined
  const part = refused && PARTS[refused.kind]
  if (part) return Effect.fail(new ApiError.Invalid({ message: `Invalid ${part}: ${shorten(refused.cause.message)}` }))
  if (!refused && !Cause.hasDies(cause)) return Effect.failCause(cause)
  const message = `The service failed: ${shorten(String(refused?.cause ?? error))}`
  return Effect.andThen(Effect.logError("A request failed", cause), Effect.fail(new ApiError.Unavailable({ message })))
}

export const failures = Layer.effect(
  Failures,
  Effect.map(Process.Service, (process) =>
    Failures.of((handler, { group, endpoint }) =>
      HttpServerRequest.HttpServerRequest.use((request) => {
        // A host that only stands by for work, or a monitor, is no reason to keep running.
        if (group.identifier !== "work" && group.identifier !== "service") process.touch()
        return Meter.measure(
          `${group.identifier}.${endpoint.identifier}`,
          Effect.catchCause(Body.bounded(request, handler), explain),
        )
      }),
    ),
  ),
)
