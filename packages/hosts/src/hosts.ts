export * as Hosts from "./hosts"
import type { Adapter } from "./adapter"
import { Opencode } from "./opencode/opencode"

export const all: readonly Adapter.Interface[] = [Opencode.adapter]

export const find = (name: string): Adapter.Interface | undefined => all.find((host) => host.name === name)
