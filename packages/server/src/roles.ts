export * as Roles from "./roles"
import type { Api } from "@tenure/protocol/api"
import type { Team } from "@tenure/schema/team"

type Groups = (typeof Api)["groups"]
type Operation = { [G in keyof Groups]: `${G & string}.${keyof Groups[G]["endpoints"] & string}` }[keyof Groups]

/** None of these gives out a prompt or a tool's output, or touches another owner's session. */
const REPORTER: readonly Operation[] = [
  "service.health",
  "service.status",
  "service.metrics",
  "event.send",
  "team.forward",
  "work.claim",
  "work.finish",
  "fact.list",
  "fact.get",
  "session.list",
  "handover.list",
  "handover.stream",
  "report.get",
  "report.timeline",
  "context.saving",
  "context.cuts",
]
const MEMBER: readonly Operation[] = [...REPORTER, "fact.add", "fact.forget", "fact.restore"]

const allowed: Record<Exclude<Team.Role, "admin">, readonly string[]> = { reporter: REPORTER, member: MEMBER }

/** An endpoint that is not named here, such as any new one, is for admins alone. */
export const allows = (role: Team.Role, operation: string): boolean =>
  role === "admin" || allowed[role].includes(operation)
