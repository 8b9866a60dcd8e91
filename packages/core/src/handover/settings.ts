export * as QuietSettings from "./settings"
import type { Host } from "@tenure/schema/host"
import type { QuietPolicy } from "@tenure/schema/quiet-policy"
import { Key } from "../setting/key"
import type { Values } from "../setting/values"

const HOLD_MS = 2 * 3_600_000

export const enabled = Key.toggle("quiet_handover", true, "Hand a session over once it has gone quiet.")
export const quietMs = (host: string): Key.Info<number> =>
  Key.number(Key.ofHost(host, "quiet_ms"), 600_000, `How long a session of ${host} is quiet before its hand-over.`, {
    floor: 10_000,
  })

export const keys = [enabled]
export const hostKeys = (host: Host.Profile): Key.Info<unknown>[] => [quietMs(host.name)]

export const policy = (values: Values.Interface, host: string): QuietPolicy => ({
  enabled: values.get(enabled),
  quiet_ms: Math.ceil(values.get(quietMs(host))),
  hold_ms: HOLD_MS,
})
