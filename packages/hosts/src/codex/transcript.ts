export * as CodexTranscript from "./transcript"
import { join } from "node:path"
import { Draft } from "../draft"
import { Loose } from "../loose"
import type { Transcript } from "../transcript/transcript"
import { CodexEvents } from "./events"
import { CodexFolder } from "./folder"
import { CodexOutput } from "./output"
import { CodexThread } from "./thread"

const MAX_ENDED_CALLS = 32
/** The tool that runs a script of other tool calls, and how the IDs of those begin. */
const SCRIPT_TOOL = "exec"
const SCRIPTED_CALL = "exec-"

function markEnded(call: string, state: CodexThread.State): void {
  state.ended = [...state.ended, call].slice(-MAX_ENDED_CALLS)
}

function call(payload: Loose.Fields, state: CodexThread.State): Draft.Info[] {
  const [id, tool] = [Loose.text(payload.call_id), Loose.text(payload.name)]
  if (!id || !tool) return []
  if (payload.type === "custom_tool_call" && tool === SCRIPT_TOOL) {
    // The script's own calls are what count. Until they end, it holds the quiet window open as a step does.
    markEnded(id, state)
    return [{ type: "step.start", id: Draft.id(state.session, "step.start", id) }]
  }
  const text = Loose.text(payload.arguments)
  return [CodexEvents.toolStart(state.session, id, tool, text ? (Loose.parse(text) ?? text) : payload.input)]
}

function output(payload: Loose.Fields, state: CodexThread.State): Draft.Info[] {
  const [id, text] = [Loose.text(payload.call_id), Loose.prose(payload.output)]
  if (!id || state.ended.includes(id) || CodexOutput.isStillRunning(text)) return []
  return [CodexEvents.toolEnd(state.session, id, CodexOutput.result(text))]
}

function command(item: Loose.Fields, state: CodexThread.State): Draft.Info[] {
  const id = Loose.text(item.id)
  if (!id || !Number.isSafeInteger(item.exit_code)) return []
  const result = { output: Loose.prose(item.aggregated_output), exit: item.exit_code as number }
  const end = CodexEvents.toolEnd(state.session, id, result)
  if (id.startsWith(SCRIPTED_CALL)) {
    return [CodexEvents.toolStart(state.session, id, "exec_command", { cmd: Loose.list(item.command).at(-1) }), end]
  }
  markEnded(id, state)
  return [end]
}

function activity(payload: Loose.Fields, state: CodexThread.State, timestamp: string): Draft.Info[] {
  const { session, turn = timestamp } = state
  const item = Loose.fields(payload.item)
  switch (payload.type === "item_completed" ? item.type : payload.type) {
    case "user_message":
    case "UserMessage":
      return [CodexEvents.prompt(session, turn, Loose.prose(payload.message ?? item.content))]
    case "function_call":
    case "custom_tool_call":
      return call(payload, state)
    case "function_call_output":
    case "custom_tool_call_output":
      return output(payload, state)
    case "CommandExecution":
      return command(item, state)
    case "task_complete":
      return [CodexEvents.turnEnd(session, turn, payload.error ? "failed" : "done")]
    case "turn_aborted":
      return [CodexEvents.turnEnd(session, turn, "aborted")]
    default:
      return []
  }
}

function drafts(
  line: Loose.Fields,
  payload: Loose.Fields,
  state: CodexThread.State,
  detail: Transcript.Detail,
): Draft.Info[] {
  if (line.type === "session_meta") CodexThread.introduce(payload, state)
  if (line.type === "turn_context" || payload.type === "task_started") {
    state.turn = Loose.text(payload.turn_id) ?? state.turn
    state.model = Loose.text(payload.model) ?? state.model
    state.directory ??= Loose.text(payload.cwd)
  }
  if (line.type === "token_usage_record") return CodexThread.record(payload, state)
  if (payload.type === "token_count") return CodexThread.count(Loose.fields(payload.info), state)
  if (detail === "usage") return []
  const timestamp = Loose.text(line.timestamp) ?? ""
  if (line.type === "compacted") return [{ type: "compaction", id: Draft.id(state.session, "compaction", timestamp) }]
  return activity(payload, state, timestamp)
}

export const format: Transcript.Format<CodexThread.State> = {
  roots: (env) => ["archived_sessions", "sessions"].map((name) => join(CodexFolder.locate(env), name)),
  glob: "**/*.{jsonl,jsonl.zst}",
  usageMarks: ['"token_', '"turn_context"', '"session_meta"', '"task_started"'],
  begin: CodexThread.begin,
  events(line, state, detail) {
    if (!Loose.isFields(line.payload)) return undefined
    const found = drafts(line, line.payload, state, detail)
    if (found.length === 0 || CodexThread.isReplaying(state)) return []
    const { session, parent, directory = Draft.UNKNOWN_DIRECTORY } = state
    const origin = { session, parent, directory, at: Loose.time(line.timestamp) }
    return found.map((draft) => Draft.complete(CodexEvents.HOST, origin, draft))
  },
  headless: (state) => state.headless === true,
}
