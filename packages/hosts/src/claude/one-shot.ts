export * as ClaudeOneShot from "./one-shot"
import type { Work } from "@tenure/schema/work"
import type { Adapter } from "../adapter"
import { SideCommand } from "../hook/side-command"
import { Loose } from "../loose"
import { SideWords } from "../side-words"
import { ClaudeUsage } from "./usage"

const FLAGS = [
  "--print",
  "--output-format=json",
  "--max-turns=1",
  "--tools=",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
  // The user's own hooks are for the user's sessions.
  '--settings={"disableAllHooks":true}',
  // The agent's own is thousands of tokens long.
  `--system-prompt=${SideWords.SYSTEM}`,
]

const LEAN = { CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1", CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1", MAX_THINKING_TOKENS: "0" }
/** With these, the command would take itself for part of the session whose hook started it. */
const OF_THE_SESSION =
  /^(?:CLAUDECODE|CLAUDE_PID|CLAUDE_ENV_FILE|CLAUDE_CODE_(?:SESSION_ID|CHILD_SESSION|ENTRYPOINT|SSE_PORT|MESSAGING_\w+))$/

function outcome(stdout: string): Work.Outcome | undefined {
  // With `verbose` in the user's settings, the result ends a list of all messages.
  const result = Loose.fields([Loose.parse(stdout)].flat().findLast((item) => Loose.fields(item).type === "result"))
  if (!result.type) return undefined
  const tokens = ClaudeUsage.tokens(Loose.fields(result.usage))
  const cost = typeof result.total_cost_usd === "number" ? result.total_cost_usd : undefined
  const used = tokens.input + tokens.output > 0 && {
    tokens,
    cost,
    model: Object.keys(Loose.fields(result.modelUsage))[0],
  }
  const text = Loose.prose(result.result)
  if (result.is_error === false && result.subtype === "success") return { text, ...used }
  return { error: text || Loose.list(result.errors).join(" ") || String(result.subtype), ...used }
}

export const run: Adapter.Interface["oneShot"] = (call, directory, env) => {
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => !OF_THE_SESSION.test(name)))
  const command = ["claude", ...FLAGS, ...(call.model ? [`--model=${call.model}`] : [])]
  return SideCommand.run(command, call, { directory, env: { ...own, ...LEAN } }, outcome)
}
