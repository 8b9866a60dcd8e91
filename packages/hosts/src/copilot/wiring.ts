export * as CopilotWiring from "./wiring"
import { existsSync } from "node:fs"
import type { Launch } from "@tenure/client/link/launch"
import type { Adapter } from "../adapter"
import { ConfigFile } from "../config/config-file"
import { OwnFile } from "../config/own-file"
import { HookCommand } from "../hook/hook-command"
import { Loose } from "../loose"
import { CopilotDialect } from "./dialect"
import { CopilotPaths } from "./paths"

/** The host's HTTP hooks refuse loopback addresses, and its extensions load only in its experimental mode. */
function hooksText(target: Launch.Target): string {
  const hooks = Object.keys(CopilotDialect.MOMENTS).map((event) => {
    const [exec, ...args] = HookCommand.words(target, CopilotPaths.NAME, event, "--no-shell")
    return [event, [{ type: "command", exec, args, timeoutSec: HookCommand.TIMEOUT_S }]] as const
  })
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`
}

/** What keeps the hooks from running. */
function obstacles(env: NodeJS.ProcessEnv): string[] {
  const path = CopilotPaths.settings(env)
  try {
    return Loose.fields(ConfigFile.read(path)).disableAllHooks ? [`Remove disableAllHooks from ${path}.`] : []
  } catch (error) {
    return [(error as Error).message]
  }
}

export const install: Adapter.Interface["install"] = async (target, env) => {
  const changed = OwnFile.put(CopilotPaths.hooks(env), hooksText(target))
  return {
    changed,
    steps: [...obstacles(env), ...(changed.length > 0 ? ["Restart Copilot CLI if it is running."] : [])],
  }
}

export const uninstall: Adapter.Interface["uninstall"] = async (_, env) => ({
  changed: OwnFile.remove(CopilotPaths.hooks(env)),
  steps: [],
})

export const doctor: Adapter.Interface["doctor"] = async (target, env) => {
  const path = CopilotPaths.hooks(env)
  if (!existsSync(path)) return { installed: false, problems: [] }
  const stale = `${path} was changed, or runs another copy of Tenure: run \`tenure install copilot\`.`
  return { installed: true, problems: [...(OwnFile.holds(path, hooksText(target)) ? [] : [stale]), ...obstacles(env)] }
}
