export * as OneShot from "./one-shot"
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import type { Work } from "@tenure/schema/work"
import { parse } from "jsonc-parser"
import { Command } from "../command"
import { Loose } from "../loose"
import { Install } from "./install"
import { Program } from "./program"

const AGENT = "tenure-side-call"
const DELETE_LIMIT_MS = 20_000

/** What the plugin writes to the file that `TENURE_SIDE_CALL_FILE` names. */
interface Note {
  readonly session?: string
  readonly outcome?: Work.Outcome
}

/** The plugin takes the tools away. This agent may use none, should the plugin fail to load. */
function withAgent(content: string | undefined): string {
  const config = Loose.fields(parse(content ?? "{}"))
  const agent = { mode: "primary", prompt: "Answer in text.", permission: { "*": "deny" } }
  return JSON.stringify({ ...config, share: "disabled", agent: { ...Loose.fields(config.agent), [AGENT]: agent } })
}

/** A side call with no opencode running: `opencode run`, in which the plugin bares the request and notes the outcome. */
export async function call(
  item: Work.SideCallItem,
  directory: string,
  given: NodeJS.ProcessEnv,
): Promise<Work.Outcome> {
  const program = Program.locate(given)
  if (!program) return { error: "opencode is not running, and not on the PATH" }
  if (!existsSync(Install.pluginFile(Home.locate(given)))) return { error: "Tenure is not installed in opencode" }
  if (!existsSync(directory)) return { error: `the session's directory ${directory} is gone` }

  const began = Date.now()
  const line = await Program.line(program, { cwd: directory, env: given, limitMs: item.limit_ms })
  // The shared service has another client's environment, and would stay running.
  const own = line === "2.x" ? ["--standalone"] : []
  const scratch = mkdtempSync(join(tmpdir(), "tenure-side-call-"))
  const file = join(scratch, "note.json")
  const env = {
    ...given,
    TENURE_SIDE_CALL_FILE: file,
    OPENCODE_CONFIG_CONTENT: withAgent(given.OPENCODE_CONFIG_CONTENT),
  }
  try {
    const flags = [...own, "--agent", AGENT, "--title", "Tenure side call", ...Program.modelFlags(line, item.model)]
    const limitMs = Math.max(1, began + item.limit_ms - Date.now())
    const ran = await Command.run([program, "run", "--format", "json", ...flags], {
      cwd: directory,
      env,
      stdin: item.prompt,
      limitMs,
    })
    const note: Note = Loose.fields(existsSync(file) && Loose.parse(readFileSync(file, "utf8")))
    const session = note.session ?? Program.sessionIn(ran.stdout)
    if (session)
      await Command.run([program, "session", "delete", ...own, session], {
        cwd: directory,
        env: { ...given, TE_DISABLE: "1" },
        limitMs: DELETE_LIMIT_MS,
      })
    if (note.outcome) return note.outcome
    if (ran.exit === undefined) return { error: `no answer came within ${item.limit_ms / 1000} s`, uncertain: true }
    if (ran.exit === 0) return { error: "opencode ran without Tenure's plugin. Run: tenure doctor", uncertain: true }
    return { error: `opencode exited with ${ran.exit}: ${(ran.stderr + ran.stdout).trim().slice(-1000)}` }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
