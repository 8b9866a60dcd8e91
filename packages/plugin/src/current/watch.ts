export * as Watch from "./watch"
import { ModelName } from "../model-name"
import { Reporter } from "../reporter"
import type { Sessions } from "../sessions"
import type { Shim } from "../shim"
import { Usage } from "../usage"
import { Api } from "./api"
import { Request } from "./request"

/** Reports the user's sessions on 2.x, and applies their plans. */
export interface Interface {
  readonly prompt: (input: Api.SessionHooks["prompt"]) => void
  readonly context: (request: Api.Request) => Promise<void>
  readonly compaction: (request: Api.Request) => void
  readonly generate: (request: Api.Request) => void
  readonly before: (call: Api.ToolHooks["execute.before"]) => void
  readonly after: (call: Api.ToolHooks["execute.after"]) => void
  readonly event: (event: Api.Event) => void
}

/** The calls that Code Mode makes inside one `execute` all carry the ID of that one. */
function callId(session: Sessions.Info, { id, tool }: Api.Call): string {
  const outer = session.calls.get(id)
  return outer === undefined || outer === tool ? id : `${id}/${tool}`
}

const resultOf = (output: Api.Output | undefined, error: Api.Failure | undefined): Reporter.CallResult =>
  error
    ? { output: error.message, error: true }
    : { output: Api.textOf(output?.content), exit: Reporter.exitOf(output?.metadata) }

const OUTCOMES = {
  "session.execution.succeeded": "done",
  "session.execution.failed": "failed",
  "session.execution.interrupted": "aborted",
} as const

export function create(shim: Shim.Interface): Interface {
  /** The model of each step under way: the user may switch while it runs, and its end does not name one. */
  const stepModels = new Map<string | undefined, string>()

  /** The request key of each compaction under way, as an import of the session names it. */
  const compactions = new WeakMap<Sessions.Info, string>()

  function stepEnded(session: Sessions.Info, { data, created }: Api.Event): void {
    const request = data.assistantMessageID
    const model = stepModels.get(request) ?? session.model
    stepModels.delete(request)
    shim.report(session, { type: "step.end", at: created, request, model, ...Usage.read(data) })
    if (model !== session.model) shim.report(session, { type: "update" })
  }

  function event(given: Api.Event): void {
    const { type, data, created: at } = given
    const session = shim.find(data.sessionID ?? data.form?.sessionID)
    if (!session) return
    switch (type) {
      case "session.step.started":
        if (data.model) stepModels.set(data.assistantMessageID, ModelName.format(data.model))
        return
      case "session.step.ended":
      case "session.step.failed":
        return stepEnded(session, given)
      case "session.tool.failed":
        // A call that is refused, or interrupted, has no after hook.
        return shim.callEnded(session, data.id!, resultOf(undefined, data.error))
      case "session.execution.succeeded":
      case "session.execution.failed":
      case "session.execution.interrupted":
        return shim.turnEnded(session, OUTCOMES[type], at)
      case "permission.asked":
      case "form.created":
        return shim.report(session, { type: "wait.start", at })
      case "permission.replied":
      case "form.replied":
      case "form.cancelled":
        return shim.report(session, { type: "wait.end", at })
      case "session.compaction.started":
        return void compactions.set(session, `compaction:${at}`)
      case "session.compaction.ended":
      case "session.compaction.failed": {
        const model = data.model ? ModelName.format(data.model) : session.model
        const request = compactions.get(session)
        compactions.delete(session)
        shim.report(session, { type: "step.end", at, request, purpose: "compaction", model, ...Usage.read(data) })
        if (type === "session.compaction.ended") shim.report(session, { type: "compaction", at })
        return
      }
      case "session.model.selected":
        session.model = ModelName.format(data.model!)
        return shim.report(session, { type: "update", at })
      case "session.deleted":
        return shim.sessionEnded(session, "deleted")
    }
  }

  /** opencode sends these with the agent's own system text, tools and history, so that they are read from its cache. */
  function repeatPlan(request: Api.Request): Sessions.Info | undefined {
    const session = shim.claim(request.sessionID)
    const system = session && shim.repeat(Request.view(session, request)).system
    if (system) Request.addSystem(request, system)
    return session
  }

  return {
    event,
    prompt({ sessionID, prompt }) {
      const session = shim.claim(sessionID)
      if (session) shim.prompted(session, prompt.text)
    },
    async context(request) {
      const session = shim.claim(request.sessionID)
      if (!session) return
      session.model = ModelName.format(request.model)
      const { system } = await shim.prepare(Request.view(session, request))
      if (system) Request.addSystem(request, system)
    },
    compaction(request) {
      const session = repeatPlan(request)
      if (session) shim.report(session, { type: "step.start" })
    },
    generate: repeatPlan,
    before(call) {
      const session = shim.claim(call.sessionID)
      if (session) shim.callStarted(session, callId(session, call), call.tool, call.input)
    },
    after(call) {
      const session = shim.claim(call.sessionID)
      if (session) shim.callEnded(session, callId(session, call), resultOf(call.result, call.error))
    },
  }
}
