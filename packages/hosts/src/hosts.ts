export * as Hosts from "./hosts"
import type { Adapter } from "./adapter"

export const all: readonly Adapter.Interface[] = []

export const find = (name: string): Adapter.Interface | undefined => all.find((host) => host.name === name)
