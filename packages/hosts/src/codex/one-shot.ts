export * as CodexOneShot from "./one-shot"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { Work } from "@tenure/schema/work"
import type { Adapter } from "../adapter"
import { SideCommand } from "../hook/side-command"
import { Loose } from "../loose"
import { SideWords } from "../side-words"
import { CodexUsage } from "./usage"

// Codex has no one switch for "no tools". They come from features, from each MCP server, and from the model's entry in
// its catalogue. The read-only sandbox is there for a tool that a later version adds.

const FEATURES =
  `hooks shell_tool unified_exec view_image multi_agent multi_agent_v2 goals apps plugins image_generation
  sleep_tool tool_suggest memories browser_use computer_use code_mode code_mode_only`.split(/\s+/)

const SETTINGS = [
  ...FEATURES.map((name) => `features.${name}=false`),
  "web_search=disabled",
  "agents.enabled=false",
  "tools.experimental_request_user_input.enabled=false",
  "tools.update_plan.enabled=false",
  "notify=[]",
  // The agent's own instructions are thousands of tokens long.
  `instructions=${SideWords.SYSTEM}`,
  "project_doc_max_bytes=0",
  "skills.include_instructions=false",
  "include_permissions_instructions=false",
  "include_environment_context=false",
  "model_reasoning_effort=low",
]

const NO_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
}

const configured = (settings: readonly string[]): string[] => settings.flatMap((setting) => ["--config", setting])

/** Codex has no limit on steps, and tells of a call to a tool that is not there only in its log. */
const calledTool = (log: string): boolean => /^\S+ ERROR codex_core::tools::/m.test(log)

function outcome(stdout: string, stderr: string): Work.Outcome | undefined {
  if (calledTool(stderr)) return { error: SideWords.CALLED_A_TOOL, uncertain: true }
  const lines = stdout.split("\n").map((line) => Loose.fields(Loose.parse(line)))
  const end = lines.findLast(({ type }) => type === "turn.completed" || type === "turn.failed")
  if (!end) return undefined
  if (end.type === "turn.failed") return { error: Loose.text(Loose.fields(end.error).message) ?? "The turn failed." }
  const message = lines.map(({ item }) => Loose.fields(item)).findLast(({ type }) => type === "agent_message")
  return { text: Loose.prose(message?.text), tokens: CodexUsage.tokens(Loose.fields(end.usage)) }
}

export const run: Adapter.Interface["oneShot"] = async (call, _, env) => {
  // In a folder of its own, no project's config can bring a tool back.
  const directory = mkdtempSync(join(tmpdir(), "tenure-codex-"))
  const ask = (...args: readonly string[]): Promise<Work.Outcome> =>
    SideCommand.run(["codex", ...configured(SETTINGS), ...args], call, { directory, env }, (text) =>
      Loose.parse(text) ? { text } : undefined,
    )
  try {
    const listings = await Promise.all([ask("debug", "models"), ask("mcp", "list", "--json")])
    const failed = listings.find(({ error }) => error !== undefined)
    if (failed) return { error: `Codex's tools could not be taken away, so nothing was sent: ${failed.error}` }
    const [catalogue, servers] = listings.map(({ text = "" }) => Loose.parse(text))
    const models = Loose.list(Loose.fields(catalogue).models).map((model) => ({ ...Loose.fields(model), ...NO_TOOLS }))
    const file = join(directory, "models.json")
    writeFileSync(file, JSON.stringify({ models }))
    const off = Loose.list(servers).map((server) => `${JSON.stringify(Loose.fields(server).name)}={enabled=false}`)
    const settings = [...SETTINGS, `model_catalog_json=${JSON.stringify(file)}`, `mcp_servers={${off.join(",")}}`]
    const flags = ["--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only", ...configured(settings)]
    const command = ["codex", "exec", ...flags, ...(call.model ? [`--model=${call.model}`] : []), "-"]
    return await SideCommand.run(
      command,
      call,
      { directory, env: { ...env, RUST_LOG: "error" }, until: calledTool },
      outcome,
    )
  } finally {
    rmSync(directory, { recursive: true, force: true })
  }
}
