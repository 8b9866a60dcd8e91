export * as Catalogue from "./catalogue"
import type { Host } from "@tenure/schema/host"
import { ContextSettings } from "../context/settings"
import { FactSettings } from "../facts/settings"
import { GuardSettings } from "../guard/settings"
import { QuietSettings } from "../handover/settings"
import { Machine } from "../machine"
import { RetentionSettings } from "../retention/settings"
import { SideCallSettings } from "../side-call/settings"
import { General } from "./general"
import type { Key } from "./key"

interface Section {
  readonly keys: readonly Key.Info<unknown>[]
  readonly hostKeys?: (host: Host.Profile) => readonly Key.Info<unknown>[]
}

const sections: readonly Section[] = [
  General,
  QuietSettings,
  SideCallSettings,
  RetentionSettings,
  GuardSettings,
  FactSettings,
  ContextSettings,
]

export interface Interface {
  readonly keys: readonly Key.Info<unknown>[]
  /** Also knows the keys of a host that is not built in, such as `aider_paid_model`. */
  readonly find: (name: string) => Key.Info<unknown> | undefined
}

export function make(machine: Machine.Interface): Interface {
  const ofHost = (host: Host.Profile): Key.Info<unknown>[] =>
    sections.flatMap((section) => section.hostKeys?.(host) ?? [])
  const keys = [...sections.flatMap((section) => section.keys), ...machine.hosts.flatMap(ofHost)]
  const byName = new Map(keys.map((key) => [key.name, key]))
  const ofOtherHost = (name: string): Key.Info<unknown> | undefined =>
    [...name.slice(0, 80).matchAll(/_/g)]
      .flatMap(({ index }) => ofHost(Machine.profile(machine, name.slice(0, index))))
      .find((key) => key.name === name)
  return { keys, find: (name) => byName.get(name) ?? ofOtherHost(name) }
}
