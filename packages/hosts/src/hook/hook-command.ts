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

/** A host may put a variable's value in the place of `$NAME` or `${NAME}`, whatever the quotes. So a word is split there. */
const pieces = (word: string): string[] => word.split(/(?<=\$)(?=[\w{])/)

function forPowerShell(word: string): string {
  const quoted = pieces(word).map((piece) => `'${piece.replace(/['‘’‚‛]/g, "$&$&")}'`)
  return quoted.length > 1 ? `(${quoted.join(" + ")})` : quoted.join("")
}

function forPosix(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return pieces(word)
    .map((piece) => `'${piece.replaceAll("'", `'\\''`)}'`)
    .join("")
}

/** For a host that hands the command to the user's shell: a POSIX one, or PowerShell on Windows. */
export const line = (command: readonly string[], platform: NodeJS.Platform = process.platform): string =>
  platform === "win32" ? `& ${command.map(forPowerShell).join(" ")}` : command.map(forPosix).join(" ")

/** Whether a hook's definition, of any shape, runs Tenure's hook for this host, from any version or place. */
export const isIn = (definition: unknown, host: string): boolean =>
  new RegExp(`\\bhook['", ]+${host}['",( ]+--home=`).test(JSON.stringify(definition) ?? "")
