export * as SideCommand from "./side-command"
import { existsSync } from "node:fs"
import { tmpdir } from "node:os"
import type { Work } from "@tenure/schema/work"
import { Command } from "../command"

const SAID_CHARS = 500

/**
 * Makes a side call by a host's command, with the prompt on its standard input and Tenure turned off inside it.
 * `read` gives nothing for an output that holds no result.
 */
export async function run(
  [name = "", ...args]: readonly string[],
  call: Work.SideCallItem,
  { directory, env, until }: Pick<Command.Options, "env" | "until"> & { readonly directory: string },
  read: (stdout: string, stderr: string) => Work.Outcome | undefined,
): Promise<Work.Outcome> {
  const program = Bun.which(name, { PATH: env.PATH ?? env.Path ?? "" })
  if (!program) return { error: `\`${name}\` is not on the PATH.` }
  const { exit, stdout, stderr } = await Command.run([program, ...args], {
    cwd: existsSync(directory) ? directory : tmpdir(),
    env: { ...env, TE_DISABLE: "1" },
    stdin: call.prompt,
    limitMs: call.limit_ms,
    until,
  })
  const said = (stderr.trim() || stdout.trim()).slice(-SAID_CHARS)
  const how =
    exit === undefined ? `gave no answer within ${call.limit_ms / 1000} s` : `exited with ${exit} and no result`
  return read(stdout, stderr) ?? { error: `\`${name}\` ${how}${said && `: ${said}`}`, uncertain: exit === undefined }
}
