export * as EventStream from "./event-stream"
import { Stream } from "effect"
import { Sse } from "effect/encoding"
import { HttpServerResponse } from "effect/http"

/** The first comment goes out at once: the headers wait for a first byte, and a client waits for the headers. */
const comments = Stream.map(Stream.tick("15 seconds"), () => ": open\n\n")

/** Server-sent events, each under its item's ID. When the items fail the response ends, and the client resumes. */
export function respond<E>(items: Stream.Stream<{ readonly id: number }, E>): HttpServerResponse.HttpServerResponse {
  const messages = Stream.map(Stream.ignore(items, { log: true }), (item) =>
    Sse.encoder.write({ _tag: "Event", event: "message", id: String(item.id), data: JSON.stringify(item) }),
  )
  return HttpServerResponse.stream(Stream.encodeText(Stream.merge(messages, comments, { haltStrategy: "left" })), {
    contentType: "text/event-stream",
    headers: { "cache-control": "no-store" },
  })
}
