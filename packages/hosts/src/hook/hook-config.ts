export * as HookConfig from "./hook-config"
import type { Launch } from "@tenure/client/link/launch"
import type { Adapter } from "../adapter"
import { ConfigFile } from "../config/config-file"
import { Entries } from "../config/entries"
import { Loose } from "../loose"
import { HookCommand } from "./hook-command"

// The layout that several hosts share: `hooks.<event>` lists groups, and each group lists its `hooks`.

export function file(target: Launch.Target, host: string, path: string): ConfigFile.Info {
  const isOurs: Entries.IsOurs = ({ path: at, value }) => {
    if (at[0] !== "hooks") return false
    // In a group to which the user has added a hook, only Tenure's own hook is Tenure's.
    if (at.length === 4) return HookCommand.isIn(value, host)
    const hooks = Loose.list(Loose.fields(value).hooks)
    return at.length === 2 && hooks.length > 0 && hooks.every((hook) => HookCommand.isIn(hook, host))
  }
  return { path, home: target.home, isOurs }
}

export const entry = (event: string, hook: object, matcher?: string): Entries.Entry => ({
  path: ["hooks", event],
  value: { ...(matcher && { matcher }), hooks: [hook] },
})

export function diagnose(config: ConfigFile.Info, host: string, wanted: readonly Entries.Entry[]): Adapter.Diagnosis {
  const held = ConfigFile.entries(config)
  const stale = held.length > 0 && !wanted.every((one) => Entries.includes(held, one))
  const problem = `Tenure's hooks in ${config.path} are incomplete, or run another copy of Tenure: run \`tenure install ${host}\`.`
  return { installed: held.length > 0, problems: stale ? [problem] : [] }
}
