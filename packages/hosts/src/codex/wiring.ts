export * as CodexWiring from "./wiring"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import type { Launch } from "@tenure/client/link/launch"
import type { Adapter } from "../adapter"
import { ConfigFile } from "../config/config-file"
import type { Entries } from "../config/entries"
import { HookCommand } from "../hook/hook-command"
import { HookConfig } from "../hook/hook-config"
import { Loose } from "../loose"
import { CodexDialect } from "./dialect"
import { CodexEvents } from "./events"
import { CodexFolder } from "./folder"

const { HOST } = CodexEvents
/** Codex warns of a longer one. */
const END_TIMEOUT_S = 3

const hooksFile = (target: Launch.Target, env: NodeJS.ProcessEnv): ConfigFile.Info =>
  HookConfig.file(target, HOST, join(CodexFolder.locate(env), "hooks.json"))

function entries(target: Launch.Target): Entries.Entry[] {
  const command = HookCommand.line(HookCommand.words(target, HOST))
  return Object.entries(CodexDialect.EVENTS).map(([event, matcher]) => {
    const timeout = event === "SessionEnd" ? END_TIMEOUT_S : HookCommand.TIMEOUT_S
    return HookConfig.entry(event, { type: "command", command, timeout }, matcher)
  })
}

/** Codex keeps a hook's approval under its file, its event and its place among that event's groups. */
function approvalKeys(path: string): string[] {
  const events = Object.entries(Loose.fields(Loose.fields(ConfigFile.read(path)).hooks))
  return events.flatMap(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase()
    return Loose.list(groups).flatMap((group, index) =>
      HookCommand.isIn(group, HOST) ? `hooks.json:${name}:${index}:0` : [],
    )
  })
}

/** The hook's approval is the user's to give, so Tenure only reads it. */
const APPROVE = "Start `codex` and trust Tenure's hooks, when it asks or under /hooks: Codex runs none before you have."

/** What keeps the hooks in that file from running. */
function obstacles(hooksPath: string, env: NodeJS.ProcessEnv): string[] {
  const path = join(CodexFolder.locate(env), "config.toml")
  try {
    // Codex reads plain JSON, and skips a file with a comment, a trailing comma or a byte order mark.
    if (Loose.parse(readFileSync(hooksPath, "utf8")) === undefined)
      return [
        `Make ${hooksPath} plain JSON, with no comment, trailing comma or byte order mark: Codex skips it as it is.`,
        APPROVE,
      ]
    const config = Loose.fields(
      existsSync(path) ? Bun.TOML.parse(new TextDecoder().decode(readFileSync(path))) : undefined,
    )
    if (Loose.fields(config.features).hooks === false)
      return ["Run `codex features enable hooks`: they are turned off."]
    const approved = Object.entries(Loose.fields(Loose.fields(config.hooks).state)).flatMap(([key, state]) =>
      Loose.fields(state).trusted_hash && Loose.fields(state).enabled !== false ? key : [],
    )
    return approvalKeys(hooksPath).every((key) => approved.some((known) => known.endsWith(key))) ? [] : [APPROVE]
  } catch (error) {
    return [`Mend ${path}, which cannot be read: ${(error as Error).message}`]
  }
}

export const install: Adapter.Interface["install"] = async (target, env) => {
  const file = hooksFile(target, env)
  const changed = ConfigFile.put(file, entries(target))
  // An approval is of one definition, so a changed hook needs a new one.
  return { changed, steps: [...new Set([...obstacles(file.path, env), ...(changed.length > 0 ? [APPROVE] : [])])] }
}

export const uninstall: Adapter.Interface["uninstall"] = async (target, env) => ({
  changed: ConfigFile.remove(hooksFile(target, env)),
  steps: [],
})

export const doctor: Adapter.Interface["doctor"] = async (target, env) => {
  const file = hooksFile(target, env)
  const { installed, problems } = HookConfig.diagnose(file, HOST, entries(target))
  return { installed, problems: installed ? [...problems, ...obstacles(file.path, env)] : [] }
}
