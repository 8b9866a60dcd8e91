export * as CopilotDialect from "./dialect"
import { basename, dirname, join } from "node:path"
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

const shown = (payload: Loose.Fields): string => Loose.text(Loose.fields(payload.toolResult).textResultForLlm) ?? ""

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
    replaceable: event === "postToolUse" && CopilotPayload.result(shown(payload)).exit !== undefined,
  }
}

/** The host shows the user nothing of a hook's, so a notice has no place. */
function reply({ payload }: Hook.Call, say: Hook.Say): object {
  const footer = shown(payload).slice(CopilotPayload.result(shown(payload)).output.length)
  const textResultForLlm = `${say.output}${footer}`
  return {
    additionalContext: CommonReply.askingToStop(say).context,
    ...(say.output !== undefined && { modifiedResult: { ...Loose.fields(payload.toolResult), textResultForLlm } }),
  }
}

/** The session's own scratch folder. */
function originals(session: string, transcripts: readonly string[]): string | undefined {
  const folder = transcripts.map((path) => dirname(path)).find((path) => basename(path) === session)
  return folder && join(folder, "files")
}

export const dialect: Hook.Dialect = { read, reply, originals }
