export * as Machine from "./machine"
import type { Host } from "@tenure/schema/host"
import { Context } from "effect"

/** What core is told about the machine it runs on. */
export interface Interface {
  readonly hosts: readonly Host.Profile[]
  readonly isAlive: (pid: number) => boolean
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Machine") {}

export function profile(machine: Interface, name: string): Host.Profile {
  return machine.hosts.find((host) => host.name === name) ?? { name, followsSessionModel: false, toollessSideCalls: true }
}
