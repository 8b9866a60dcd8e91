export * as Install from "./install"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import type { Launch } from "@tenure/client/link/launch"
import { Adapter } from "../adapter"
import { Bundle } from "../bundle"
import { ConfigFile } from "../config/config-file"
import type { Entries } from "../config/entries"
import { OwnFile } from "../config/own-file"

const FOLDER = "tenure-opencode"
/** opencode reads all of these. */
const CONFIG_NAMES = ["opencode.jsonc", "opencode.json"]

export const configFolder = (env: NodeJS.ProcessEnv): string =>
  env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(Adapter.userHome(env), ".config"), "opencode")

/** A folder, since 2.x skips a plugin that is named by its file. */
const pluginFolder = (home: string): string => join(home, FOLDER)
export const pluginFile = (home: string): string => join(pluginFolder(home), "index.js")

const entry = (home: string): Entries.Entry => ({ path: ["plugin"], value: pathToFileURL(pluginFolder(home)).href })

const isOurs: Entries.IsOurs = ({ path, value }) =>
  path.join() === "plugin" && typeof value === "string" && value.endsWith(`/${FOLDER}`)

const configs = (home: string, env: NodeJS.ProcessEnv): ConfigFile.Info[] =>
  CONFIG_NAMES.map((name) => ({ path: join(configFolder(env), name), home, isOurs }))

const pluginFiles = async (target: Launch.Target): Promise<{ readonly path: string; readonly text: string }[]> => [
  {
    path: pluginFile(target.home),
    text: `const TENURE_TARGET = ${JSON.stringify(target)};\n${await Bundle.build("opencode")}`,
  },
  { path: join(pluginFolder(target.home), "tui.js"), text: await Bundle.build("opencode-tui") },
]

export async function install(target: Launch.Target, env: NodeJS.ProcessEnv): Promise<Adapter.Change> {
  const files = configs(target.home, env)
  // Where both files exist, one's list of plugins replaces the other's. So Tenure joins the list that is there.
  const hasList = ({ path }: ConfigFile.Info): boolean => "plugin" in Object(ConfigFile.read(path))
  const config = files.find(hasList) ?? files.find(({ path }) => existsSync(path)) ?? files.at(-1)!
  const changed = [
    ...(await pluginFiles(target)).flatMap(({ path, text }) => OwnFile.put(path, text)),
    ...ConfigFile.put(config, [entry(target.home)]),
  ]
  return {
    changed,
    steps: changed.length > 0 ? ["Restart opencode if it is running (on 2.x: opencode service stop)."] : [],
  }
}

export async function uninstall({ home }: Launch.Target, env: NodeJS.ProcessEnv): Promise<Adapter.Change> {
  return {
    changed: [...configs(home, env).flatMap(ConfigFile.remove), ...OwnFile.remove(pluginFolder(home))],
    steps: [],
  }
}

export async function doctor(target: Launch.Target, env: NodeJS.ProcessEnv): Promise<Adapter.Diagnosis> {
  const held = configs(target.home, env).flatMap(ConfigFile.entries)
  if (held.length === 0) return { installed: false, problems: [] }
  const files = await pluginFiles(target)
  const missing = files.find(({ path }) => !existsSync(path))
  const stray = held.find(({ value }) => value !== entry(target.home).value)
  const fault = stray
    ? `opencode loads the plugin of another TE_HOME, ${String(stray.value)}`
    : missing
      ? `opencode's plugin ${missing.path} is missing`
      : !files.every(({ path, text }) => OwnFile.holds(path, text)) &&
        "opencode's plugin is from another version or copy of Tenure"
  return { installed: true, problems: fault ? [`${fault}. Run: tenure install opencode`] : [] }
}
