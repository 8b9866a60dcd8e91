export * as CopilotDialect from "./dialect"
import { CommonReply } from "../hook/common-reply"
import type { Hook } from "../hook/hook"
import { Loose } from "../loose"
import { CopilotPaths } from "./paths"
import { CopilotPayload } from "./payload"

/** No `preToolUse`: the host refuses the call when that hook fails. */
export const MOMENTS: Readonly<Record<string, Hook.Moment>> = {
  sessionStart: "start",
  userPromptSubmitted: "prompt",
  postToolUse: "result",
  postToolUseFailure: "result",
  agentStop: "stop",
  sessionEnd: "stop",
}

/** The transcript is written a moment after the hooks, so ends come from there: no usage can then arrive behind one. */
function read({ payload, event = "" }: Hook.Call): Hook.Reading | undefined {
  const [session, directory, parent] = [payload.sessionId, payload.cwd, payload.parentAgentId].map(Loose.text)
  if (!session || !directory || !Object.hasOwn(MOMENTS, event)) return undefined
  const usual = parent || !/^[\w-]+$/.test(session) ? undefined : CopilotPaths.transcript(process.env, session)
  const transcript = Loose.text(payload.transcriptPath) ?? usual
  return {
    origin: { session, directory, parent },
    moment: MOMENTS[event]!,
    events: CopilotPayload.drafts(event, payload),
    transcripts: transcript ? [transcript] : [],
  }
}

/** The host shows the user nothing of a hook's, so a notice has no place. */
const reply = (_: Hook.Call, say: Hook.Say): object => ({ additionalContext: CommonReply.askingToStop(say).context })

export const dialect: Hook.Dialect = { read, reply }
