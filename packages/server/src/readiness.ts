import { Effect } from "effect"
import { HttpRouter, HttpServerResponse } from "effect/http"
import { SqlClient } from "effect/sql/SqlClient"

const LIMIT_MS = 2000

/** For a load balancer, which holds no token: says whether the store answers, and nothing else. */
export const readiness = HttpRouter.use(
  Effect.fnUntraced(function* (router) {
    const sql = yield* SqlClient
    const probe = Effect.match(Effect.timeout(sql`SELECT 1 FROM setting LIMIT 1`, LIMIT_MS), {
      onSuccess: () => HttpServerResponse.text("ok\n"),
      onFailure: () => HttpServerResponse.text("The store does not answer.\n", { status: 503 }),
    })
    yield* router.add("GET", "/health", probe)
  }),
)
