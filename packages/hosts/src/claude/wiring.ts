export * as ClaudeWiring from "./wiring"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import type { Launch } from "@tenure/client/link/launch"
import type { Adapter } from "../adapter"
import { Bundle } from "../bundle"
import { ConfigFile } from "../config/config-file"
import type { Entries } from "../config/entries"
import { OwnFile } from "../config/own-file"
import { HookCommand } from "../hook/hook-command"
import { HookConfig } from "../hook/hook-config"
import { Loose } from "../loose"
import { ClaudeEvents } from "./events"
import { ClaudeFolder } from "./folder"

// Two parts. Commands in the settings hear the few events that name the transcript, on any version and under any
// policy. The mod hears every tool call, with no process.

const { HOST } = ClaudeEvents
const MANIFEST = { name: "tenure", description: "Reports tool calls to Tenure. `tenure uninstall claude` removes it." }
/** A version from before mods reports an error unless `hooks` is there. */
const HOOKS = { hooks: {}, modules: ["./tenure.js"] }

const settings = (target: Launch.Target, env: NodeJS.ProcessEnv): ConfigFile.Info =>
  HookConfig.file(target, HOST, join(ClaudeFolder.locate(env), "settings.json"))

/** Claude Code loads a plugin from here with no entry in any config. */
const modFolder = (env: NodeJS.ProcessEnv): string => join(ClaudeFolder.locate(env), "skills", "tenure")
const modPath = (env: NodeJS.ProcessEnv): string => join(modFolder(env), "hooks", "tenure.js")
const manifestPath = (env: NodeJS.ProcessEnv): string => join(modFolder(env), ".claude-plugin", "plugin.json")

/** Either file marks the folder as Tenure's, so one that has lost the other can still be mended or removed. */
const hasMod = (env: NodeJS.ProcessEnv): boolean =>
  existsSync(modPath(env)) || OwnFile.holds(manifestPath(env), JSON.stringify(MANIFEST))

function entries(target: Launch.Target): Entries.Entry[] {
  const [command, ...args] = HookCommand.words(target, HOST, "--no-shell")
  const hook = { type: "command", command, args, timeout: HookCommand.TIMEOUT_S }
  return [
    ...["SessionStart", "UserPromptSubmit", "SubagentStart", "SessionEnd"].map((event) =>
      HookConfig.entry(event, hook),
    ),
    HookConfig.entry("Notification", hook, "permission_prompt"),
  ]
}

/** By path. The mod comes first: it is what marks the folder as Tenure's. */
async function modFiles(target: Launch.Target, env: NodeJS.ProcessEnv): Promise<[string, string][]> {
  const given = { home: target.home, daemonFile: DaemonFile.path(target.home), hook: HookCommand.words(target, HOST) }
  return [
    [modPath(env), `const TENURE = ${JSON.stringify(given)}\n${await Bundle.build("claude")}`],
    [join(modFolder(env), "hooks", "hooks.json"), JSON.stringify(HOOKS)],
    [manifestPath(env), JSON.stringify(MANIFEST)],
  ]
}

/** What in the user's settings keeps Tenure from running. */
function obstacles(path: string): string[] {
  const value = existsSync(path) ? Loose.parse(readFileSync(path, "utf8").trim()) : {}
  if (value === undefined)
    return [`Take the comments and trailing commas out of ${path}: Claude Code skips the whole file as it is.`]
  const given = Loose.fields(value)
  const modIsOff = Loose.fields(given.enabledPlugins)["tenure@skills-dir"] === false
  return [
    ...(given.disableAllHooks === true ? [`Take "disableAllHooks" out of ${path}: it turns Tenure's hooks off.`] : []),
    ...(modIsOff ? ["Run `claude plugin enable tenure@skills-dir`: without it no nudge reaches a running turn."] : []),
  ]
}

export const install: Adapter.Interface["install"] = async (target, env) => {
  if (existsSync(modFolder(env)) && !hasMod(env)) {
    throw new Error(`${modFolder(env)} is not Tenure's, and was left as it is. Give it another name.`)
  }
  const [config, files] = [settings(target, env), await modFiles(target, env)]
  const edited = ConfigFile.put(config, entries(target))
  const written = files.flatMap(([path, text]) => OwnFile.put(path, text))
  return { changed: [...edited, ...(written.length > 0 ? [modFolder(env)] : [])], steps: obstacles(config.path) }
}

export const uninstall: Adapter.Interface["uninstall"] = async (target, env) => ({
  changed: [...ConfigFile.remove(settings(target, env)), ...(hasMod(env) ? OwnFile.remove(modFolder(env)) : [])],
  steps: [],
})

export const doctor: Adapter.Interface["doctor"] = async (target, env) => {
  const config = settings(target, env)
  const hooks = HookConfig.diagnose(config, HOST, entries(target))
  if (!hooks.installed && !hasMod(env)) return hooks
  const whole = hooks.installed && (await modFiles(target, env)).every(([path, text]) => OwnFile.holds(path, text))
  const stale = "Tenure's hooks or its mod are missing or out of date: run `tenure install claude`."
  return { installed: true, problems: [...(whole ? hooks.problems : [stale]), ...obstacles(config.path)] }
}
