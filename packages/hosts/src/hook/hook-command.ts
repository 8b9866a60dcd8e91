export * as HookCommand from "./hook-command"
import type { Launch } from "@tenure/client/link/launch"
import { Exchange } from "./exchange"

// The `tenure hook` command that goes into a host's config. It holds no token.

/** For the host's own limit on a hook. Tenure gives up well before it, and silently. */
export const TIMEOUT_S = Exchange.START_DEADLINE_MS / 1000 + 7

/** `rest` may hold the event's name, and `--no-shell` when the host itself starts the process: that tells its pid. */
export const words = (target: Launch.Target, host: string, ...rest: readonly string[]): string[] => [
  ...target.command,
  "hook",
  host,
  `--home=${target.home}`,
  ...rest,
]

/** For a host that hands the command to the user's shell: a POSIX one, or PowerShell on Windows. */
export function line(command: readonly string[], platform: NodeJS.Platform = process.platform): string {
  if (platform === "win32") return `& ${command.map((word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`).join(" ")}`
  return command.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ")
}

/** Whether a hook's definition, of any shape, runs Tenure's hook for this host, from any version or place. */
export const isIn = (definition: unknown, host: string): boolean =>
  new RegExp(`\\bhook['", ]+${host}['", ]+--home=`).test(JSON.stringify(definition) ?? "")
