import { Effect } from "effect"
import { HttpRouter, HttpServerResponse } from "effect/http"
import { Page } from "./page"
import { Tickets } from "./tickets"

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ")

const headers = {
  "content-security-policy": POLICY,
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
}
const forGood = { ...headers, "cache-control": "max-age=31536000, immutable" }

const plain = (status: number, text: string): HttpServerResponse.HttpServerResponse =>
  HttpServerResponse.text(text, { status, headers })

/** The page holds no data, so it needs no token. All that it shows comes through the API. */
export const pageRoutes = HttpRouter.use(
  Effect.fnUntraced(function* (router) {
    const page = yield* Page.Service
    const tickets = yield* Tickets.Service

    const serve = (name: string): Effect.Effect<HttpServerResponse.HttpServerResponse> =>
      Effect.match(page.files, {
        onFailure: ({ message }) => plain(500, `${message}\n`),
        onSuccess: (files) => {
          if (!Object.hasOwn(files, name)) return plain(404, "The dashboard has no such file.\n")
          const { type, text } = files[name]!
          return HttpServerResponse.text(text, { contentType: type, headers: name === Page.ENTRY ? headers : forGood })
        },
      })

    yield* router.add("GET", "/", serve(Page.ENTRY))
    yield* router.add(
      "GET",
      "/assets/:name",
      Effect.flatMap(HttpRouter.params, ({ name }) => serve(`assets/${name}`)),
    )
    yield* router.add("POST", "/sign-in", (request) =>
      Effect.map(tickets.redeem(request.headers["x-tenure-ticket"] ?? ""), (token) =>
        token === undefined ? plain(401, "The ticket has been used, or has expired.\n") : plain(200, token),
      ),
    )
  }),
)
