import { Api } from "@tenure/protocol/api"
import { Layer } from "effect"
import { HttpApiBuilder } from "effect/http-api"
import { authorization } from "./authorization"
import { failures } from "./failures"
import { contextHandlers } from "./handlers/context"
import { dashboardHandlers } from "./handlers/dashboard"
import { eventHandlers } from "./handlers/event"
import { factHandlers } from "./handlers/fact"
import { guardHandlers } from "./handlers/guard"
import { handoverHandlers } from "./handlers/handover"
import { historyHandlers } from "./handlers/history"
import { hookHandlers } from "./handlers/hook"
import { planHandlers } from "./handlers/plan"
import { reportHandlers } from "./handlers/report"
import { serviceHandlers } from "./handlers/service"
import { sessionHandlers } from "./handlers/session"
import { settingHandlers } from "./handlers/setting"
import { sideCallHandlers } from "./handlers/side-call"
import { teamHandlers } from "./handlers/team"
import { tokenHandlers } from "./handlers/token"
import { workHandlers } from "./handlers/work"
import { hostCheck, unknownRoute } from "./host-check"
import { pageRoutes } from "./page/page-routes"
import { Tickets } from "./page/tickets"
import { readiness } from "./readiness"

const handlers = Layer.mergeAll(
  contextHandlers,
  dashboardHandlers,
  eventHandlers,
  factHandlers,
  guardHandlers,
  handoverHandlers,
  hookHandlers,
  historyHandlers,
  planHandlers,
  reportHandlers,
  serviceHandlers,
  sessionHandlers,
  settingHandlers,
  sideCallHandlers,
  teamHandlers,
  tokenHandlers,
  workHandlers,
)

const api = HttpApiBuilder.layer(Api, { openapiPath: "/openapi.json" }).pipe(
  Layer.provide(handlers),
  Layer.provide([authorization, failures]),
)

export const routes = Layer.mergeAll(api, pageRoutes, readiness, unknownRoute, hostCheck).pipe(
  Layer.provide(Tickets.layer),
)
