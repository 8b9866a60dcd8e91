export * as GeminiWiring from "./wiring"
import { readFileSync } from "node:fs"
import type { Launch } from "@tenure/client/link/launch"
import { type ParseError, parse } from "jsonc-parser"
import type { Adapter } from "../adapter"
import { ConfigFile } from "../config/config-file"
import type { Entries } from "../config/entries"
import { HookCommand } from "../hook/hook-command"
import { HookConfig } from "../hook/hook-config"
import { Loose } from "../loose"
import { GeminiDialect } from "./dialect"
import { GeminiPaths } from "./paths"

const { NAME } = GeminiPaths
/** What the host shows while a hook runs, and what `/hooks disable` takes. */
const LABEL = "tenure"

/** The host takes bash's "not found" for a refusal of the prompt, and Tenure is not found inside its container, or once deleted. */
const FORGIVING = process.platform === "win32" ? "" : " 2>/dev/null || true"

const settingsFile = (target: Launch.Target, env: NodeJS.ProcessEnv): ConfigFile.Info =>
  HookConfig.file(target, NAME, GeminiPaths.settings(env))

function entries(target: Launch.Target): Entries.Entry[] {
  const command = HookCommand.line(HookCommand.words(target, NAME)) + FORGIVING
  const hook = { type: "command", name: LABEL, command, timeout: HookCommand.TIMEOUT_S * 1000 }
  return GeminiDialect.EVENTS.map((event) => HookConfig.entry(event, hook))
}

/** What keeps the hooks in that file from running. */
function obstacles(path: string): string[] {
  const faults: ParseError[] = []
  const settings: unknown = parse(readFileSync(path, "utf8"), faults)
  if (faults.length > 0)
    return [`Take the trailing comma or byte order mark out of ${path}: Gemini CLI does not start with one.`]
  const { enabled, disabled } = Loose.fields(Loose.fields(settings).hooksConfig)
  if (enabled === false) return [`Remove hooksConfig.enabled from ${path}: it turns all hooks off.`]
  return Loose.list(disabled).includes(LABEL)
    ? [`Type /hooks enable ${LABEL} in Gemini CLI: Tenure's hooks are turned off.`]
    : []
}

export const install: Adapter.Interface["install"] = async (target, env) => {
  const file = settingsFile(target, env)
  return { changed: ConfigFile.put(file, entries(target)), steps: obstacles(file.path) }
}

export const uninstall: Adapter.Interface["uninstall"] = async (target, env) => ({
  changed: ConfigFile.remove(settingsFile(target, env)),
  steps: [],
})

export const doctor: Adapter.Interface["doctor"] = async (target, env) => {
  const file = settingsFile(target, env)
  const { installed, problems } = HookConfig.diagnose(file, NAME, entries(target))
  return { installed, problems: installed ? [...problems, ...obstacles(file.path)] : [] }
}
