import { Effect } from "effect"
import { HttpRouter, HttpServerRequest, HttpServerResponse } from "effect/http"
import { Process } from "./process"

const refuse = (status: number, _tag: string, message: string): Effect.Effect<HttpServerResponse.HttpServerResponse> =>
  Effect.succeed(HttpServerResponse.jsonUnsafe({ _tag, message }, { status }))

/** Guards every route, the page included, against DNS rebinding. */
export const hostCheck = HttpRouter.middleware(
  Effect.map(
    Process.Service,
    (process) => (route) =>
      HttpServerRequest.HttpServerRequest.use(({ headers }) =>
        process.answersTo((headers.host ?? "").replace(/:\d+$/, "").toLowerCase())
          ? route
          : refuse(
              403,
              "Forbidden",
              "The Host header names another host than this service. `tenure serve --name NAME` adds one.",
            ),
      ),
  ),
  { global: true },
)

export const unknownRoute = HttpRouter.use((router) =>
  router.add("*", "/api/*", ({ method }) =>
    refuse(404, "NotFound", `There is no such endpoint for ${method}. /openapi.json lists them.`),
  ),
)
