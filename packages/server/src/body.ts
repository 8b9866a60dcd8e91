export * as Body from "./body"
import { ApiError } from "@tenure/protocol/api-error"
import { Effect, Stream } from "effect"
import { HttpServerRequest } from "effect/http"

export const MAX_BYTES = 16 * 2 ** 20

const tooLarge = (): Effect.Effect<never, ApiError.TooLarge> =>
  Effect.fail(
    new ApiError.TooLarge({ message: `The request's body is too large: the limit is ${MAX_BYTES / 2 ** 20} MiB.` }),
  )

/** A body sent in chunks states no length, so it is counted as it comes. */
const collect = Effect.fnUntraced(function* (request: HttpServerRequest.HttpServerRequest) {
  const chunks: Uint8Array[] = []
  let bytes = 0
  yield* Stream.runForEach(Stream.orDie(request.stream), (chunk) => {
    chunks.push(chunk)
    bytes += chunk.length
    return bytes > MAX_BYTES ? tooLarge() : Effect.void
  })
  const { method, headers, originalUrl } = request
  return HttpServerRequest.fromWeb(new Request(originalUrl, { method, headers, body: Buffer.concat(chunks) }))
})

/** Runs a handler unless the request's body is over the limit. */
export function bounded<A, E, R>(
  request: HttpServerRequest.HttpServerRequest,
  handler: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | ApiError.TooLarge, R> {
  const length = request.headers["content-length"]
  if (length !== undefined) return Number(length) > MAX_BYTES ? tooLarge() : handler
  if (request.method === "GET" || request.headers["transfer-encoding"] === undefined) return handler
  return Effect.flatMap(collect(request), (whole) =>
    Effect.provideService(handler, HttpServerRequest.HttpServerRequest, whole),
  )
}
