export * as GeminiDialect from "./dialect"
import { basename } from "node:path"
import { Draft } from "../draft"
import { CommonReply } from "../hook/common-reply"
import type { Hook } from "../hook/hook"
import { Loose } from "../loose"
import { GeminiLatest } from "./latest"
import { GeminiResult } from "./result"
import { GeminiTranscript } from "./transcript"

/** `PreCompress` fires before every request, whether or not anything is compressed, and so tells nothing. */
export const EVENTS = ["SessionStart", "BeforeAgent", "AfterTool", "Notification", "AfterAgent", "SessionEnd"]

/** The host acts on these kinds of failure, and a reply that carries text would change their kind. */
const DECISIVE_ERRORS = new Set<unknown>(["no_space_left", "stop_execution"])

const MAX_RUNNING_CHILDREN = 8

const failureOf = (payload: Loose.Fields): Loose.Fields => Loose.fields(Loose.fields(payload.tool_response).error)

/** The events of the exchange that a transcript ends with, if the hook's call is one of its open ones. */
function callEvents(payload: Loose.Fields, path: string): Draft.Info[] | undefined {
  const exchange = GeminiLatest.exchange(path)
  const message = exchange.at(-1) ?? {}
  const named = GeminiTranscript.openCalls(message).filter((call) => call.name === payload.tool_name)
  // Some tools tidy their arguments before the hook sees them.
  const open = named.length === 1 ? named[0] : named.find((call) => Bun.deepEquals(call.args, payload.tool_input))
  if (!open) return undefined
  const shown = Loose.prose(
    [Loose.fields(payload.tool_response).llmContent]
      .flat()
      .map((part) => (Loose.isFields(part) ? part : { text: part })),
  )
  const result = GeminiResult.of(String(open.name), shown, Loose.text(failureOf(payload).message))
  const id = GeminiTranscript.id("tool.end", message.id, open.id)
  const end: Draft.Info = { type: "tool.end", id, at: Loose.time(payload.timestamp), call: String(open.id), ...result }
  return [...exchange.flatMap((record) => GeminiTranscript.drafts(record)), end]
}

/** A sub-agent's hooks come under its parent's name. */
function afterTool(payload: Loose.Fields, base: Hook.Reading, path: string): Hook.Reading {
  const moment = DECISIVE_ERRORS.has(failureOf(payload).type) ? "none" : "result"
  const own = callEvents(payload, path)
  if (own) return { ...base, moment, events: own }
  const { session: parent, directory } = base.origin
  for (const child of GeminiLatest.children(path, parent).slice(0, MAX_RUNNING_CHILDREN)) {
    const events = callEvents(payload, child)
    const origin = { session: basename(child, ".jsonl"), parent, directory }
    if (events) return { origin, moment, events, transcripts: [path, child] }
  }
  return { ...base, moment, transcriptFirst: true }
}

/** An interactive session tells of its end up to three times. */
function endId(session: string, path: string | undefined): string {
  const [last] = GeminiLatest.messages(path)
  return Draft.id(session, "end", Loose.text(last?.id) ?? Draft.freshId())
}

function isFirstPrompt(path: string | undefined): boolean {
  const tail = path ? GeminiLatest.tail(path) : undefined
  return !tail || (tail.whole && !tail.bytes.includes('"type":"gemini"'))
}

function read({ payload }: Hook.Call): Hook.Reading | undefined {
  const [session, directory, path] = [payload.session_id, payload.cwd, payload.transcript_path].map(Loose.text)
  if (!session || !directory) return undefined
  const transcripts = path ? [path] : []
  const whole = (): string[] => (path ? [path, ...GeminiLatest.children(path, session)] : [])
  const base: Hook.Reading = { origin: { session, directory }, moment: "none", events: [], transcripts }
  const own = { id: Draft.freshId(), at: Loose.time(payload.timestamp) }
  switch (payload.hook_event_name) {
    // Text given here goes in front of a headless prompt, which hides a slash command and drops the prompt on resume.
    case "SessionStart":
      return { ...base, transcripts: [] }
    case "BeforeAgent":
      return { ...base, moment: isFirstPrompt(path) ? "start" : "prompt" }
    case "AfterTool":
      return path ? afterTool(payload, base, path) : undefined
    case "Notification":
      return payload.notification_type === "ToolPermission"
        ? { ...base, events: [{ type: "wait.start", ...own }] }
        : undefined
    case "AfterAgent":
      return { ...base, moment: "stop", transcripts: whole(), events: [{ type: "turn.end", ...own }] }
    case "SessionEnd":
      return {
        ...base,
        moment: "stop",
        transcripts: whole(),
        events: [{ type: "end", reason: "exit", ...own, id: endId(session, path) }],
      }
    default:
      return undefined
  }
}

function reply(call: Hook.Call, say: Hook.Say): object {
  const failure = Loose.text(failureOf(call.payload).message)
  if (!failure || !say.context || say.stop) return CommonReply.of(call, say)
  // Of a failed call the model sees the error alone, and only a denial after the fact can rewrite that.
  return { systemMessage: say.notice, decision: "deny", reason: `${failure}\n\n${say.context}` }
}

export const dialect: Hook.Dialect = { read, reply }
