export * as ClaudeTranscript from "./transcript"
import { existsSync } from "node:fs"
import { basename, join } from "node:path"
import { Draft } from "../draft"
import { Loose } from "../loose"
import type { Transcript } from "../transcript/transcript"
import { ClaudeEvents } from "./events"
import { ClaudeFolder } from "./folder"
import { ClaudeUsage } from "./usage"

interface State {
  /** The file's name, which stands in for a line that names no session. */
  readonly name: string
  /** Where the session began. Later lines follow the agent's `cd`. */
  directory?: string
  /** The request and the figures last reported: each content block is a line that repeats them. */
  reported?: string
  headless?: boolean
}

/** The host's own notes, which it files as the user's. */
const NO_PROMPT = /^(?:<(?:command-name|local-command-|bash-(?:input|stdout|stderr))|\[Request interrupted)/

const blocks = (message: Loose.Fields, type: string): Loose.Fields[] =>
  Loose.list(message.content)
    .map(Loose.fields)
    .filter((block) => block.type === type)

function step(line: Loose.Fields, session: string, state: State): Draft.Info[] {
  const message = Loose.fields(line.message)
  const model = Loose.text(message.model)
  const request =
    Loose.text(message.id) ?? Loose.text(line.requestId) ?? Loose.text(line.uuid) ?? Loose.text(line.timestamp)
  if (!request || model === "<synthetic>" || !Loose.isFields(message.usage)) return []
  const tokens = ClaudeUsage.tokens(message.usage)
  const figures = `${tokens.input + tokens.cache_read + tokens.cache_write}.${tokens.output}`
  if (state.reported === `${request}:${figures}`) return []
  state.reported = `${request}:${figures}`
  const unique = [request, Loose.text(line.uuid)].find(Draft.isUnique)
  const id = Draft.id(unique ? ClaudeEvents.HOST : session, "step.end", `${unique ?? request}:${figures}`)
  // Early versions stored a cost of their own.
  const cost = typeof line.costUSD === "number" && line.costUSD > 0 ? line.costUSD : undefined
  return [{ type: "step.end", id, request, tokens, model, ...(cost && { cost }) }]
}

function calls(line: Loose.Fields, session: string): Draft.Info[] {
  return blocks(Loose.fields(line.message), "tool_use").flatMap((block) => {
    const [call, tool] = [Loose.text(block.id), Loose.text(block.name)]
    return call && tool ? [ClaudeEvents.toolStart(session, call, tool, block.input)] : []
  })
}

function user(line: Loose.Fields, session: string): Draft.Info[] {
  const message = Loose.fields(line.message)
  const results = blocks(message, "tool_result")
  if (results.length > 0) {
    return results.flatMap((block) => {
      const call = Loose.text(block.tool_use_id)
      return call ? [ClaudeEvents.toolEnd(session, call, Loose.prose(block.content), block.is_error === true)] : []
    })
  }
  const text = Loose.prose(message.content)
  const key = Loose.text(line.promptId) ?? Loose.text(line.uuid) ?? Loose.text(line.timestamp)
  if (!key || line.isMeta === true || line.isCompactSummary === true || NO_PROMPT.test(text)) return []
  return [ClaudeEvents.prompt(session, key, text)]
}

function drafts(line: Loose.Fields, session: string, state: State, detail: Transcript.Detail): Draft.Info[] {
  if (detail === "usage") return line.type === "assistant" ? step(line, session, state) : []
  if (line.type === "assistant") return [...step(line, session, state), ...calls(line, session)]
  if (line.type === "user") return user(line, session)
  const key = line.subtype === "compact_boundary" ? Loose.text(line.uuid) : undefined
  return key ? [{ type: "compaction", id: Draft.id(session, "compaction", key) }] : []
}

export const format: Transcript.Format<State> = {
  roots: (env) => ClaudeFolder.withHistory(env).map((folder) => join(folder, "projects")),
  glob: "**/*.jsonl",
  usageMarks: ['"usage"'],
  begin: (path) => ({ name: basename(path, ".jsonl") }),
  events(given, state, detail) {
    // Only an answer has usage, so its cost counts even where the line does not say what it is.
    const line = given.type === undefined && Loose.fields(given.message).usage ? { ...given, type: "assistant" } : given
    if (line.type !== "assistant" && line.type !== "user" && line.type !== "system") return []
    if (line.type !== "system" && !Loose.isFields(line.message)) return undefined
    // A branch marks the lines that it took from its parent.
    if (line.forkedFrom) return []
    state.directory ??= Loose.text(line.cwd)
    state.headless = line.entrypoint === "sdk-cli"
    const agent = line.isSidechain === false ? undefined : Loose.text(line.agentId)
    const member = ClaudeEvents.member(Loose.text(line.sessionId) ?? state.name, agent)
    const origin = { ...member, directory: state.directory ?? Draft.UNKNOWN_DIRECTORY, at: Loose.time(line.timestamp) }
    return drafts(line, member.session, state, detail).map((draft) => Draft.complete(ClaudeEvents.HOST, origin, draft))
  },
  headless: (state) => state.headless === true,
  children(path) {
    const cwd = join(path.replace(/\.jsonl$/, ""), "subagents")
    return existsSync(cwd) ? [...new Bun.Glob("**/agent-*.jsonl").scanSync({ cwd, absolute: true })] : []
  },
}
