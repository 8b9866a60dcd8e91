export * as ClaudeDialect from "./dialect"
import { Draft } from "../draft"
import type { Hook } from "../hook/hook"
import { Loose } from "../loose"
import { ClaudeCuts } from "./cuts"
import { ClaudeEvents } from "./events"

/** The mod sends the text that the model reads; a hook of the user's own making sends the tool's record. */
function shown(response: unknown): string {
  if (!Loose.isFields(response)) return Loose.prose(response)
  if (typeof response.stdout === "string")
    return [response.stdout, Loose.text(response.stderr)].filter(Boolean).join("\n")
  return Loose.text(Loose.fields(response.file).content) ?? (Loose.prose(response.content) || JSON.stringify(response))
}

function call(payload: Loose.Fields, session: string): Draft.Info[] {
  const [id, tool] = [Loose.text(payload.tool_use_id), Loose.text(payload.tool_name)]
  if (!id || !tool) return []
  const start = ClaudeEvents.toolStart(session, id, tool, payload.tool_input)
  if (payload.hook_event_name === "PreToolUse") return [start]
  const failed = payload.hook_event_name === "PostToolUseFailure"
  return [start, ClaudeEvents.toolEnd(session, id, shown(failed ? payload.error : payload.tool_response), failed)]
}

function happening(payload: Loose.Fields, session: string): Pick<Hook.Reading, "moment" | "events"> | undefined {
  const id = Draft.freshId()
  switch (payload.hook_event_name) {
    case "SessionStart":
    case "SubagentStart":
      return { moment: "start", events: [] }
    case "UserPromptSubmit": {
      const key = Loose.text(payload.prompt_id)
      // With no ID to share, the transcript's copy would count a second time.
      const events =
        key || !payload.transcript_path ? [ClaudeEvents.prompt(session, key, Loose.prose(payload.prompt))] : []
      return { moment: "prompt", events }
    }
    case "PreToolUse":
      return { moment: "none", events: call(payload, session) }
    case "PostToolUse":
    case "PostToolUseFailure":
      return { moment: "result", events: call(payload, session) }
    case "ToolList":
      return { moment: "tools", events: [] }
    case "Notification":
      return payload.notification_type === "permission_prompt"
        ? { moment: "none", events: [{ type: "wait.start", id }] }
        : undefined
    case "Stop":
    case "SubagentStop":
      return { moment: "stop", events: [{ type: "turn.end", id, outcome: payload.is_interrupt ? "aborted" : "done" }] }
    case "StopFailure":
      return { moment: "stop", events: [{ type: "turn.end", id, outcome: "failed" }] }
    case "SessionEnd":
      return { moment: "stop", events: [{ type: "end", id, reason: "exit" }] }
    default:
      return undefined
  }
}

function read({ payload }: Hook.Call): Hook.Reading | undefined {
  const [session, directory, transcript] = [payload.session_id, payload.cwd, payload.transcript_path].map(Loose.text)
  if (!session || !directory) return undefined
  const member = ClaudeEvents.member(session, Loose.text(payload.agent_id))
  const found = happening(payload, member.session)
  return (
    found && {
      ...found,
      origin: { ...member, directory, model: Loose.text(payload.model) },
      transcripts: transcript ? [transcript] : [],
      // A wait is for a call, whose start only the transcript has.
      transcriptFirst: payload.hook_event_name === "Notification",
      ...ClaudeCuts.read(payload),
      resumed: payload.source === "resume" || payload.source === "fork",
    }
  )
}

export const dialect: Hook.Dialect = { read, reply: ClaudeCuts.reply, originals: ClaudeCuts.originals }
