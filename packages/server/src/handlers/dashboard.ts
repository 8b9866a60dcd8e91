import { Api } from "@tenure/protocol/api"
import { Effect } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { Tickets } from "../page/tickets"

export const dashboardHandlers = HttpApiBuilder.group(
  Api,
  "dashboard",
  Effect.fnUntraced(function* (handlers) {
    const tickets = yield* Tickets.Service
    return handlers.handleAll({
      ticket: ({ request }) => tickets.issue(request.headers.authorization!.replace(/^bearer +/i, "")),
    })
  }),
)
