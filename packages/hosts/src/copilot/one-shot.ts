export * as CopilotOneShot from "./one-shot"
import { existsSync, linkSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import type { Work } from "@tenure/schema/work"
import type { Adapter } from "../adapter"
import { ConfigFile } from "../config/config-file"
import { SideCommand } from "../hook/side-command"
import { Loose } from "../loose"
import { SideWords } from "../side-words"
import { Lines } from "../transcript/lines"
import { CopilotPaths } from "./paths"
import { CopilotUsage } from "./usage"

/** An empty list would mean all tools, so this one names a tool that does not exist. */
const FLAGS = [
  "--available-tools=none",
  "--disable-builtin-mcps",
  "--no-custom-instructions",
  "--no-auto-update",
  "--output-format=json",
]
/** Each of these names the session's model. */
const MODEL_VARIABLES = /^COPILOT_(MODEL|PROVIDER_MODEL_ID|PROVIDER_WIRE_MODEL)$/
const HIDDEN_PROVIDER =
  "The session may be on a provider of your own, whose COPILOT_PROVIDER_* variables Copilot CLI hides from hooks. Nothing was sent to GitHub in its place."

/** Whether the session's transcript shows requests, and none of them to a provider of the user's own. */
async function isOnGitHub(path: string): Promise<boolean> {
  let requested = false
  for await (const { lines } of existsSync(path) ? Lines.from(path, 0) : []) {
    if (lines.some((line) => line?.includes('"isByok":true'))) return false
    requested ||= lines.some((line) => line?.includes('"type":"session.usage_record"'))
  }
  return requested
}

/** A home with the user's login and proxy, and none of their hooks, servers or sessions. */
function furnish(home: string, env: NodeJS.ProcessEnv): void {
  const login = join(CopilotPaths.folder(env), "config.json")
  // It may hold a token, so it is linked and not copied.
  if (existsSync(login)) linkSync(realpathSync(login), join(home, "config.json"))
  const settings = Object.entries(Loose.fields(ConfigFile.read(CopilotPaths.settings(env))))
  const kept = Object.fromEntries(settings.filter(([key]) => /^(proxy|storeToken)/.test(key)))
  writeFileSync(join(home, "settings.json"), JSON.stringify({ ...kept, disableAllHooks: true }))
}

/** Past such a line the host would go on asking: without end for a tool, and for minutes after a 429. */
function deadEnd(line: string): Work.Outcome | undefined {
  const { type, data } = Loose.fields(Loose.parse(line))
  const { toolRequests, result, message } = Loose.fields(data)
  if (type === "assistant.message" && Loose.list(toolRequests).length > 0)
    return { error: SideWords.CALLED_A_TOOL, uncertain: true }
  if (type === "model.call_final_result" && result === "http_429")
    return { error: "The provider answered 429: too many requests." }
  return type === "session.error" ? { error: Loose.text(message) ?? "The request failed." } : undefined
}

function outcome(stdout: string, usagePath: string): Work.Outcome | undefined {
  const lines = stdout.split("\n")
  const failure = lines.map(deadEnd).find(Boolean)
  const reply = lines
    .map((line) => Loose.fields(Loose.parse(line)))
    .findLast(({ type }) => type === "assistant.message")
  if (failure || !reply) return failure
  const usage = Loose.fields(existsSync(usagePath) && Loose.parse(readFileSync(usagePath, "utf8")))
  const [model, tokens] = Object.entries(CopilotUsage.byModel(usage.modelMetrics))[0] ?? []
  return { text: Loose.prose(Loose.fields(reply.data).content), model, tokens }
}

export const run: Adapter.Interface["oneShot"] = async (call, _, given) => {
  const ownProvider = Boolean(given.COPILOT_PROVIDER_BASE_URL)
  if (!ownProvider && !(await isOnGitHub(CopilotPaths.transcript(given, call.session))))
    return { error: HIDDEN_PROVIDER }
  // A provider of the user's own has no default model but the one in these variables.
  const kept = Object.entries(given).filter(([name]) => (ownProvider && !call.model) || !MODEL_VARIABLES.test(name))
  Home.ensureFolder(CopilotPaths.folder(given))
  const home = mkdtempSync(join(CopilotPaths.folder(given), "tenure-side-call-"))
  try {
    furnish(home, given)
    const usagePath = join(home, "usage.json")
    const command = [
      "copilot",
      ...FLAGS,
      `--usage-output-file=${usagePath}`,
      ...(call.model ? [`--model=${call.model}`] : []),
    ]
    const place = {
      directory: home,
      env: { ...Object.fromEntries(kept), COPILOT_HOME: home },
      until: (line: string) => deadEnd(line) !== undefined,
    }
    return await SideCommand.run(command, call, place, (stdout) => outcome(stdout, usagePath))
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 })
  }
}
