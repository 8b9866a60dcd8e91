export * as WatchV1 from "./watch"
import { Reporter } from "../reporter"
import type { Sessions } from "../sessions"
import type { Shim } from "../shim"
import { Usage } from "../usage"
import { ApiV1 } from "./api"
import { RequestV1 } from "./request"

/** The request under way in a session. */
interface Step {
  readonly purpose: "agent" | "compaction"
  readonly system?: string
  model?: string
  /** Its calls that have been reported. */
  readonly calls: Set<string>
}

const TITLE_PROMPT = "You are a title generator"

const textOf = (parts: readonly ApiV1.Part[]): string =>
  parts.flatMap((part) => (part.type === "text" && !part.synthetic ? (part.text ?? []) : [])).join("\n")

/** Reports the user's sessions on 1.x, and applies their plans. */
export function hooks(shim: Shim.Interface): ApiV1.Hooks {
  const steps = new WeakMap<Sessions.Info, Step>()
  let titlePrompt = TITLE_PROMPT

  function partUpdated(session: Sessions.Info, part: ApiV1.Part): void {
    const { state, callID = "" } = part
    const step = steps.get(session)
    if (state?.status === "error") {
      // A call that is refused before it runs fires no hook at all.
      if (step && !step.calls.has(callID)) startCall(session, callID, part.tool!, state.input)
      shim.callEnded(session, callID, { output: state.error ?? "", error: true })
    }
    if (state?.status === "completed")
      shim.callEnded(session, callID, { output: state.output ?? "", exit: Reporter.exitOf(state.metadata) })
    // A fork copies old parts, with their usage, outside any step.
    if (part.type !== "step-finish" || !step) return
    const { purpose, model = session.model } = step
    shim.report(session, { type: "step.end", request: part.messageID, purpose, model, ...Usage.read(part) })
    if (purpose === "compaction") steps.delete(session)
    else if (model !== session.model) shim.report(session, { type: "update" })
  }

  function startCall(session: Sessions.Info, call: string, tool: string, input: unknown): void {
    steps.get(session)?.calls.add(call)
    shim.callStarted(session, call, tool, input)
  }

  function event({ event }: { readonly event: ApiV1.Event }): void {
    const session = shim.find(ApiV1.sessionOf(event))
    if (!session) return
    const { info, part, error } = event.properties
    switch (event.type) {
      case "message.updated": {
        const step = steps.get(session)
        if (step?.purpose === "compaction" && info?.agent === "compaction" && info.role === "assistant")
          step.model = ApiV1.nameOf(info as ApiV1.Model)
        return
      }
      case "message.part.updated":
        return partUpdated(session, part!)
      case "session.error":
        return shim.turnEnded(session, error?.name === "MessageAbortedError" ? "aborted" : "failed")
      case "session.idle":
        if (steps.get(session)?.purpose === "compaction") steps.delete(session)
        return shim.turnEnded(session, "done")
      case "permission.asked":
      case "question.asked":
        return shim.report(session, { type: "wait.start" })
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return shim.report(session, { type: "wait.end" })
      case "session.compacted":
        return shim.report(session, { type: "compaction" })
      case "session.deleted":
        return shim.sessionEnded(session, "deleted")
    }
  }

  return {
    event,
    config({ agent }) {
      titlePrompt = agent?.title?.prompt ?? TITLE_PROMPT
    },
    "chat.message"({ sessionID }, { message, parts }) {
      const session = shim.claim(sessionID)
      if (!session) return
      if (message.model) session.model = ApiV1.nameOf(message.model)
      // A message that a plugin wrote, such as a nudge, is no prompt of the user's.
      if (parts.some((part) => !part.synthetic)) shim.prompted(session, textOf(parts))
    },
    "experimental.session.compacting"({ sessionID }) {
      const session = shim.claim(sessionID)
      if (!session) return
      steps.set(session, { purpose: "compaction", calls: new Set() })
      shim.report(session, { type: "step.start" })
    },
    async "experimental.chat.messages.transform"(_, { messages }) {
      const session = messages[0] && shim.claim(messages[0].info.sessionID)
      if (!session || steps.get(session)?.purpose === "compaction") return
      const asked = messages.findLast(({ info }) => info.role === "user")?.info.model
      if (asked) session.model = ApiV1.nameOf(asked)
      const { system } = await shim.prepare(RequestV1.view(session, messages))
      steps.set(session, { purpose: "agent", system, model: session.model, calls: new Set() })
    },
    "experimental.chat.system.transform"({ sessionID }, { system }) {
      const session = shim.find(sessionID)
      const text = session && steps.get(session)?.system
      // This hook also fires for the title, and only the text tells which request it is.
      if (text && !system[0]?.startsWith(titlePrompt)) RequestV1.addSystem(system, text)
    },
    "tool.execute.before"({ sessionID, callID, tool }, { args }) {
      const session = shim.claim(sessionID)
      if (session) startCall(session, callID, tool, args)
    },
  }
}
