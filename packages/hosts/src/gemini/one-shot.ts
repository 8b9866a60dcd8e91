export * as GeminiOneShot from "./one-shot"
import { randomUUID } from "node:crypto"
import { existsSync, rmSync } from "node:fs"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import type { Work } from "@tenure/schema/work"
import type { Adapter } from "../adapter"
import { OwnFile } from "../config/own-file"
import { SideCommand } from "../hook/side-command"
import { Loose } from "../loose"
import { SideWords } from "../side-words"
import { GeminiPaths } from "./paths"
import { GeminiTranscript } from "./transcript"

/** Always the same one, since the host keeps a list of each folder that it ran in. */
const SIDE_FOLDER = "tenure-side-calls"

/** No flag takes the tools away, but a trusted folder's settings do. */
const SETTINGS = {
  tools: { core: [] },
  hooksConfig: { enabled: false },
  model: { maxSessionTurns: 1 },
  general: { maxAttempts: 1 },
  context: { includeDirectoryTree: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
}

/** The host would run a leading `/` as a command, and put a file in the place of `@path`. */
const asText = (prompt: string): string => prompt.replace(/^\//, " /").replaceAll("@", "\\@")

function outcome(stdout: string, stderr: string): Work.Outcome | undefined {
  // A failure's report follows a stack trace, on standard error.
  const failure = stderr.slice(stderr.lastIndexOf('{\n  "session_id"'))
  const report = Loose.fields(Loose.parse(stdout) ?? Loose.parse(failure.slice(0, failure.indexOf("\n}") + 2)))
  const { type, message } = Loose.fields(report.error)
  if (type === "FatalTurnLimitedError") return { error: SideWords.CALLED_A_TOOL, uncertain: true }
  if (typeof message === "string") return { error: message }
  if (typeof report.response !== "string") return undefined
  const [model, stats] = Object.entries(Loose.fields(Loose.fields(report.stats).models)).at(-1) ?? []
  const counts = Loose.fields(Loose.fields(stats).tokens)
  const tokens = model
    ? GeminiTranscript.tokens({ ...counts, input: counts.prompt, output: counts.candidates })
    : undefined
  return { text: report.response, model, tokens }
}

/** The host cannot be told to keep no session. */
function forget(session: string, env: NodeJS.ProcessEnv): void {
  const cwd = GeminiPaths.projects(env)
  if (!existsSync(cwd)) return
  const files = new Bun.Glob(`${SIDE_FOLDER}*/chats/session-*-${session.slice(0, 8)}.jsonl`).scanSync({
    cwd,
    absolute: true,
  })
  for (const file of files) rmSync(file, { force: true })
}

export const run: Adapter.Interface["oneShot"] = async (call, _, given) => {
  const directory = join(Home.locate(given), SIDE_FOLDER)
  const system = join(directory, "system.md")
  OwnFile.put(join(directory, ".gemini", "settings.json"), JSON.stringify(SETTINGS))
  OwnFile.put(system, SideWords.SYSTEM)
  const env = { ...given, GEMINI_SYSTEM_MD: system, GEMINI_CLI_TRUST_WORKSPACE: "true", GEMINI_CLI_NO_RELAUNCH: "true" }
  const session = randomUUID()
  const flags = [
    "--output-format=json",
    "--extensions=none",
    `--allowed-mcp-server-names=${session}`,
    `--session-id=${session}`,
  ]
  try {
    const command = ["gemini", ...flags, ...(call.model ? [`--model=${call.model}`] : [])]
    return await SideCommand.run(command, { ...call, prompt: asText(call.prompt) }, { directory, env }, outcome)
  } finally {
    forget(session, env)
  }
}
