export * as CodexDialect from "./dialect"
import { Draft } from "../draft"
import { CommonReply } from "../hook/common-reply"
import type { Hook } from "../hook/hook"
import { Loose } from "../loose"
import { CodexEvents } from "./events"
import { CodexOutput } from "./output"

/** With each event, the tools that it is for. The transcript has each call's start, which saves a process a call. */
export const EVENTS: Readonly<Record<string, string | undefined>> = {
  SessionStart: undefined,
  UserPromptSubmit: undefined,
  // A patch that does not apply fires no later hook, so only this one can carry a nudge to a loop of them.
  PreToolUse: "apply_patch",
  PermissionRequest: undefined,
  PostToolUse: undefined,
  SubagentStart: undefined,
  Stop: undefined,
  SessionEnd: undefined,
}

/** Hooks give Codex's tools other names and shapes than the model and the transcript know. */
function call(payload: Loose.Fields, session: string): Draft.Info[] {
  const [id, tool] = [Loose.text(payload.tool_use_id), Loose.text(payload.tool_name)]
  if (!id || !tool) return []
  const { command } = Loose.fields(payload.tool_input)
  const response = payload.tool_response
  const output = Loose.isFields(response)
    ? Loose.prose(response.content) || JSON.stringify(response)
    : Loose.prose(response)
  const result = Loose.fields(response).isError === true ? { output, error: true } : CodexOutput.result(output)
  return tool === "Bash"
    ? [
        CodexEvents.toolStart(session, id, "exec_command", { cmd: command }),
        CodexEvents.toolEnd(session, id, { output }),
      ]
    : [
        CodexEvents.toolStart(session, id, tool, tool === "apply_patch" ? command : payload.tool_input),
        CodexEvents.toolEnd(session, id, result),
      ]
}

function happening(payload: Loose.Fields, session: string): Pick<Hook.Reading, "moment" | "events"> | undefined {
  const id = Draft.freshId()
  const turn = Loose.text(payload.turn_id) ?? id
  switch (payload.hook_event_name) {
    case "SessionStart":
    case "SubagentStart":
      return { moment: "start", events: [] }
    case "UserPromptSubmit":
      return { moment: "prompt", events: [CodexEvents.prompt(session, turn, Loose.prose(payload.prompt))] }
    case "PreToolUse":
      return { moment: "result", events: [] }
    case "PermissionRequest":
      return { moment: "none", events: [{ type: "wait.start", id }] }
    case "PostToolUse":
      return { moment: "result", events: call(payload, session) }
    case "Stop":
      return { moment: "stop", events: [CodexEvents.turnEnd(session, turn, "done")] }
    case "SessionEnd":
      return { moment: "stop", events: [{ type: "end", id, reason: "exit" }] }
    default:
      return undefined
  }
}

function read({ payload }: Hook.Call): Hook.Reading | undefined {
  const [root, directory, transcript] = [payload.session_id, payload.cwd, payload.transcript_path].map(Loose.text)
  if (!root || !directory) return undefined
  const agent = Loose.text(payload.agent_id)
  const found = happening(payload, agent ?? root)
  return (
    found && {
      ...found,
      origin: { session: agent ?? root, parent: agent && root, directory, model: Loose.text(payload.model) },
      transcripts: transcript ? [transcript] : [],
      // Only the transcript has exit codes, refused calls and an aborted turn.
      transcriptFirst: found.moment !== "start",
      resumed: payload.source === "resume" || payload.source === "fork",
    }
  )
}

/** No hook can end a turn of Codex: `continue: false` only replaces the tool's result. So the agent is asked to. */
function reply(call: Hook.Call, say: Hook.Say): object {
  return CommonReply.of(call, CommonReply.askingToStop(say))
}

export const dialect: Hook.Dialect = { read, reply }
