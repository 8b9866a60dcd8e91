export * as CopilotTranscript from "./transcript"
import { basename, dirname } from "node:path"
import { Scrub } from "@tenure/rules/scrub"
import type { Event } from "@tenure/schema/event"
import type { Tokens } from "@tenure/schema/tokens"
import { Draft } from "../draft"
import { Loose } from "../loose"
import type { Transcript } from "../transcript/transcript"
import { CopilotPaths } from "./paths"
import { CopilotPayload } from "./payload"
import { CopilotUsage } from "./usage"

const MAX_OPEN_CALLS = 64

/** A call's ID depends on whether a hook saw it, so its start waits for its end, with its input redacted. */
interface OpenCall {
  readonly call: string
  readonly tool: string
  readonly fingerprint: string
  readonly input: CopilotPayload.Input
}

export interface State {
  readonly session: string
  directory: string
  open: OpenCall[]
  /** The agents whose next message came through the prompt hook already. */
  prompted: string[]
  /** This run of the host records each request. Older versions have only the totals at shutdown. */
  metered: boolean
  /** The totals at the last shutdown, which a resumed session counts on from. */
  totals: Record<string, Tokens>
  /** What the `sessionEnd` hook was told, or `given` once the end is reported. */
  ending?: "run" | "exit" | "given"
}

interface Entry {
  readonly data: Loose.Fields
  /** The session or sub-agent that it is about. */
  readonly agent: string
  readonly id: (type: Event.Info["type"], suffix?: string) => string
}

type Reader = (entry: Entry, state: State) => Draft.Info[]

const opening: Reader = ({ data }, state) => {
  const directory = Loose.text(Loose.fields(data.context).cwd) ?? state.directory
  Object.assign(state, { directory, open: [], prompted: [], metered: false, ending: undefined })
  return []
}

const request: Reader = ({ data, id }, state) => {
  const usage = Loose.fields(data.usage)
  const purpose = usage.interactionType === "conversation-compaction" ? "compaction" : undefined
  state.metered = true
  return [
    {
      type: "step.end",
      id: id("step.end"),
      model: Loose.text(usage.model),
      tokens: CopilotUsage.tokens(usage),
      purpose,
    },
  ]
}

function end({ id }: Entry, state: State): Draft.Info[] {
  const reason = state.ending ?? "exit"
  state.ending = "given"
  return reason === "given" ? [] : [{ type: "end", id: id("end"), reason }]
}

const shutdown: Reader = (entry, state) => {
  const before = state.totals
  state.totals = CopilotUsage.byModel(entry.data.modelMetrics)
  const steps = Object.entries(state.metered ? {} : state.totals).flatMap(([model, total]): Draft.Info[] => {
    const tokens = CopilotUsage.gain(total, before[model])
    return tokens ? [{ type: "step.end", id: entry.id("step.end", `/${model}`), model, tokens }] : []
  })
  return [...steps, ...end(entry, state)]
}

const hook: Reader = (entry, state) => {
  const payload = Loose.fields(entry.data.input)
  if (entry.data.hookType === "sessionEnd") {
    state.ending = payload.reason === "complete" ? "run" : "exit"
    // `/clear` writes no shutdown.
    return state.metered ? end(entry, state) : []
  }
  const drafts = CopilotPayload.drafts(entry.data.hookType, payload)
  if (drafts[0]?.type === "prompt") state.prompted = [...new Set([...state.prompted, entry.agent])]
  if (drafts[0]?.type === "tool.start") {
    const fingerprint = CopilotPayload.fingerprint(payload.toolName, payload.toolArgs)
    // Another hook may have changed the arguments.
    const seen =
      state.open.find((call) => call.fingerprint === fingerprint) ??
      state.open.find((call) => call.tool === payload.toolName)
    state.open = state.open.filter((call) => call !== seen)
  }
  return drafts
}

const prompt: Reader = ({ data, agent, id }, state) => {
  const given = state.prompted.includes(agent)
  state.prompted = state.prompted.filter((other) => other !== agent)
  return given || data.isAutopilotContinuation
    ? []
    : [{ type: "prompt", id: id("prompt"), text: Loose.text(data.content) ?? "" }]
}

const callStart: Reader = ({ data, id }, state) => {
  const [call, tool] = [Loose.text(data.toolCallId), Loose.text(data.toolName)]
  if (!call || !tool) return []
  const fingerprint = CopilotPayload.fingerprint(tool, data.arguments)
  const input = Scrub.input(CopilotPayload.input(data.arguments))
  state.open = [...state.open, { call, tool, fingerprint, input }].slice(-MAX_OPEN_CALLS)
  // This is what keeps the quiet window open while the call runs.
  return [{ type: "step.start", id: id("step.start") }]
}

const callEnd: Reader = ({ data, id }, state) => {
  const open = state.open.find(({ call }) => call === data.toolCallId)
  if (!open) return []
  state.open = state.open.filter((call) => call !== open)
  const { call, tool, input } = open
  const result: CopilotPayload.Result = data.success
    ? CopilotPayload.result(Loose.text(Loose.fields(data.result).content) ?? "")
    : { output: "", error: Loose.text(Loose.fields(data.error).message) ?? true }
  return [
    { type: "tool.start", id: id("tool.start"), call, tool, input },
    { type: "tool.end", id: id("tool.end"), call, ...result },
  ]
}

const turnEnd = ({ id }: Entry, outcome: Event.Of<"turn.end">["outcome"]): Draft.Info[] => [
  { type: "turn.end", id: id("turn.end"), outcome },
]

const USAGE_READERS: Readonly<Record<string, Reader>> = {
  "session.start": opening,
  "session.resume": opening,
  "session.usage_record": request,
  "session.shutdown": shutdown,
}

const READERS: Readonly<Record<string, Reader>> = {
  ...USAGE_READERS,
  "hook.start": hook,
  "user.message": prompt,
  "tool.execution_start": callStart,
  "tool.execution_complete": callEnd,
  "assistant.turn_start": ({ id }) => [{ type: "step.start", id: id("step.start") }],
  "assistant.message": (entry) => (Loose.list(entry.data.toolRequests).length > 0 ? [] : turnEnd(entry, "done")),
  abort: (entry) => turnEnd(entry, "aborted"),
  "session.error": (entry) => turnEnd(entry, "failed"),
  "permission.requested": ({ id }) => [{ type: "wait.start", id: id("wait.start") }],
  "permission.completed": ({ id }) => [{ type: "wait.end", id: id("wait.end") }],
  "session.compaction_complete": ({ data, id }) => (data.success ? [{ type: "compaction", id: id("compaction") }] : []),
}

function events(line: Loose.Fields, state: State, detail: Transcript.Detail): Event.Info[] | undefined {
  const [type, key] = [Loose.text(line.type), Loose.text(line.id)]
  if (!type || !key) return undefined
  const readers = detail === "usage" ? USAGE_READERS : READERS
  if (!Object.hasOwn(readers, type)) return []
  const session = Loose.text(line.agentId) ?? state.session
  // A line's ID is a UUID, which a fork copies.
  const id: Entry["id"] = (kind, suffix = "") => Draft.id(CopilotPaths.NAME, kind, key + suffix)
  const drafts = readers[type]!({ data: Loose.fields(line.data), agent: session, id }, state)
  const origin = { session, parent: session === state.session ? undefined : state.session, directory: state.directory }
  return drafts
    .filter((draft) => detail === "all" || draft.type === "step.end")
    .map((draft) => Draft.complete(CopilotPaths.NAME, origin, { at: Loose.time(line.timestamp), ...draft }))
}

export const format: Transcript.Format<State> = {
  roots: (env) => [CopilotPaths.sessions(env)],
  glob: "*/events.jsonl",
  usageMarks: Object.keys(USAGE_READERS).map((type) => `"${type}"`),
  begin: (path) => ({
    session: basename(dirname(path)),
    directory: Draft.UNKNOWN_DIRECTORY,
    open: [],
    prompted: [],
    metered: false,
    totals: {},
  }),
  events,
}
