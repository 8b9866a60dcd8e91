// oxlint-disable-next-line typescript/triple-slash-reference -- other packages check this file too, and need the declaration
/// <reference path="./read-cmd-shim.d.ts" />
export * as NpmShim from "./npm-shim"
import { delimiter, dirname, join } from "node:path"
import readCmdShim from "read-cmd-shim"

/**
 * On Windows npm installs a program as a batch file, which cannot be given a quote, a line break or a `%`.
 * This gives the same command with what the batch file runs in its place. Any other command stays as it is.
 */
export async function bypass(command: readonly string[], env: NodeJS.ProcessEnv): Promise<string[]> {
  const [shim = "", ...args] = command
  const named = shim.endsWith(".cmd") ? await readCmdShim(shim).catch(() => undefined) : undefined
  if (!named) return [...command]
  const target = join(dirname(shim), ...named.split("\\"))
  if (target.endsWith(".exe")) return [target, ...args]
  const node = Bun.which("node", { PATH: [dirname(shim), env.PATH ?? env.Path ?? ""].join(delimiter) })
  return node ? [node, target, ...args] : [...command]
}
