export * as Machine from "./machine"
import type { Host } from "@tenure/schema/host"
import { Context } from "effect"
import type { Member } from "./session/member"

/** What core is told about the machine it runs on. */
export interface Interface {
  readonly hosts: readonly Host.Profile[]
  readonly isAlive: (pid: number) => boolean
  /** Tells it from the other machines that share its store. */
  readonly id?: string
  /** It forwards its journal to a team, which does the learning. */
  readonly inTeam?: boolean
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Machine") {}

/** The process of a session's host, if that ran here: a pid of one machine means nothing on another. */
export const pidOf = (machine: Interface, member: Pick<Member.Info, "pid" | "owner" | "machine">): number | null =>
  member.owner === null && member.machine === (machine.id ?? null) ? member.pid : null

export function profile(machine: Interface, name: string): Host.Profile {
  return (
    machine.hosts.find((host) => host.name === name) ?? { name, followsSessionModel: false, toollessSideCalls: true }
  )
}
