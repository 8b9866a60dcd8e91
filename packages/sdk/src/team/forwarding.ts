export * as Forwarding from "./forwarding"
import { Facts } from "@tenure/core/facts/facts"
import { Overview } from "@tenure/core/status/overview"
import { Backlog } from "@tenure/core/team/backlog"
import { Process } from "@tenure/server/process"
import { Context, Effect, Layer } from "effect"
import { Errands } from "./errands"
import { Forwarder } from "./forwarder"
import type { Role } from "./role"
import { TeamFacts } from "./team-facts"
import { Uplink } from "./uplink"

const asMember = Effect.fnUntraced(function* (home: string, machine: string) {
  const uplink = Uplink.make(home)
  const forwarder = yield* Forwarder.make(home, machine, uplink)
  yield* Errands.offer(uplink, forwarder)
  return Context.add(
    Context.make(Process.Forwarding, forwarder),
    Facts.Service,
    yield* TeamFacts.make(machine, uplink, forwarder),
  )
})

const asNoMember = Effect.fnUntraced(function* (problem: string | undefined) {
  const overview = yield* Overview.Service
  if (problem) overview.report(Effect.succeed([problem]))
  yield* Backlog.end
  const flush = Effect.succeed({ unsent_events: 0, problem })
  return Context.add(Context.make(Process.Forwarding, { flush }), Facts.Service, yield* Facts.Service)
})

/** Ties a member's service to its team, and gives the API the facts that go with the role. */
export const layer = (home: string, role: Role.Info) =>
  Layer.effectContext(
    Effect.gen(function* () {
      if (role.kind === "member") return yield* asMember(home, role.machine)
      return yield* asNoMember(role.kind === "alone" ? role.problem : undefined)
    }),
  )
