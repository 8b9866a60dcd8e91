import { HttpApi, OpenApi } from "effect/http-api"
import { ContextGroup } from "./groups/context"
import { DashboardGroup } from "./groups/dashboard"
import { EventGroup } from "./groups/event"
import { FactGroup } from "./groups/fact"
import { GuardGroup } from "./groups/guard"
import { HandoverGroup } from "./groups/handover"
import { HistoryGroup } from "./groups/history"
import { HookGroup } from "./groups/hook"
import { PlanGroup } from "./groups/plan"
import { ReportGroup } from "./groups/report"
import { ServiceGroup } from "./groups/service"
import { SessionGroup } from "./groups/session"
import { SettingGroup } from "./groups/setting"
import { SideCallGroup } from "./groups/side-call"
import { TeamGroup } from "./groups/team"
import { TokenGroup } from "./groups/token"
import { WorkGroup } from "./groups/work"
import { Authorization, Failures } from "./middleware"

export class Api extends HttpApi.make("tenure")
  .add(ContextGroup)
  .add(DashboardGroup)
  .add(EventGroup)
  .add(FactGroup)
  .add(GuardGroup)
  .add(HandoverGroup)
  .add(HookGroup)
  .add(HistoryGroup)
  .add(PlanGroup)
  .add(ReportGroup)
  .add(ServiceGroup)
  .add(SessionGroup)
  .add(SettingGroup)
  .add(SideCallGroup)
  .add(TeamGroup)
  .add(TokenGroup)
  .add(WorkGroup)
  .middleware(Failures)
  .middleware(Authorization)
  .annotateMerge(OpenApi.annotations({ title: "Tenure" })) {}
