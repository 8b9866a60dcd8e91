export * as GeminiTranscript from "./transcript"
import { existsSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import type { Event } from "@tenure/schema/event"
import type { Tokens } from "@tenure/schema/tokens"
import { Draft } from "../draft"
import { Loose } from "../loose"
import type { Transcript } from "../transcript/transcript"
import { GeminiPaths } from "./paths"
import { GeminiResult } from "./result"

export interface State {
  session?: string
  readonly parent?: string
  readonly directory: string
  /** A message is written again with each change, so what its earlier copies gave is left out. */
  message?: string
  given: string[]
}

const ENDED = new Set<unknown>(["success", "error", "cancelled"])
/** The host and hooks speak in the user's name too. */
const NOT_A_PROMPT = /^(<session_context>|<state_snapshot>|System: |$)/
const LEADING_ADDITION = /^<hook_context>[^<]*<\/hook_context>\s*/

/** A message's ID is a UUID, which a session that was loaded from a file shares with its source. */
export const id = (type: Event.Info["type"], ...key: readonly unknown[]): string =>
  Draft.id(GeminiPaths.NAME, type, key.join("/"))

/** `input` includes the cached tokens; tools' prompts and thoughts are counted beside the rest. */
export function tokens(counts: Loose.Fields): Tokens {
  const cache_read = Loose.count(counts.cached)
  return {
    input: Loose.count(Loose.count(counts.input) - cache_read) + Loose.count(counts.tool),
    cache_read,
    cache_write: 0,
    output: Loose.count(counts.output) + Loose.count(counts.thoughts),
  }
}

export const openCalls = (message: Loose.Fields): Loose.Fields[] =>
  Loose.list(message.toolCalls)
    .map(Loose.fields)
    .filter((call) => Loose.text(call.id) && !ENDED.has(call.status))

function prompt(message: Loose.Fields): Draft.Info[] {
  const typed = Loose.prose(message.displayContent ?? message.content).replace(LEADING_ADDITION, "")
  const text = GeminiResult.withoutAdditions(typed)
  if (NOT_A_PROMPT.test(text) || Loose.list(message.content).some((part) => Loose.fields(part).functionResponse))
    return []
  return [{ type: "prompt", id: id("prompt", message.id), text }]
}

function toolEvents(message: Loose.Fields, fields: Loose.Fields): Draft.Info[] {
  const [call, tool] = [Loose.text(fields.id), Loose.text(fields.name)]
  if (!call || !tool) return []
  const input = (fields.args ?? {}) as Event.Of<"tool.start">["input"]
  const start: Draft.Info = { type: "tool.start", id: id("tool.start", message.id, call), call, tool, input }
  if (!ENDED.has(fields.status)) return [start]
  const answers = Loose.list(fields.result).map((part) => Loose.fields(Loose.fields(part).functionResponse))
  const response = Loose.fields((answers.find((answer) => answer.id === call) ?? answers[0])?.response)
  const error = Loose.text(response.error) ?? (fields.status === "success" ? undefined : String(fields.status))
  const result = GeminiResult.of(tool, Loose.text(response.output) ?? "", error)
  const at = Loose.time(fields.timestamp) ?? Loose.time(message.timestamp)
  return [start, { type: "tool.end", id: id("tool.end", message.id, call), at, call, ...result }]
}

/** The events of one record of a message. */
export function drafts(message: Loose.Fields, detail: Transcript.Detail = "all"): Draft.Info[] {
  const found: Draft.Info[] = []
  if (!Loose.text(message.id)) return found
  if (message.type === "gemini" && Loose.isFields(message.tokens)) {
    const model = Loose.text(message.model)
    found.push({ type: "step.end", id: id("step.end", message.id), model, tokens: tokens(message.tokens) })
  }
  if (detail === "all" && message.type === "user") found.push(...prompt(message))
  if (detail === "all")
    found.push(...Loose.list(message.toolCalls).flatMap((call) => toolEvents(message, Loose.fields(call))))
  return found.map((draft) => ({ at: Loose.time(message.timestamp), ...draft }))
}

/** A sub-agent's file is `chats/<parent>/<id>.jsonl`. Only a marker beside `chats/` names the directory. */
function begin(path: string): State {
  const holder = dirname(path)
  const parent = basename(holder) === "chats" ? undefined : basename(holder)
  const project = dirname(parent ? dirname(holder) : holder)
  const marker = join(project, ".project_root")
  return {
    parent,
    directory: (existsSync(marker) && readFileSync(marker, "utf8").trim()) || Draft.UNKNOWN_DIRECTORY,
    given: [],
  }
}

function events(line: Loose.Fields, state: State, detail: Transcript.Detail): Event.Info[] | undefined {
  state.session ??= Loose.text(line.sessionId)
  // What `$set`, `$patch` and `$rewindTo` take back was paid for all the same.
  if (line.sessionId || Object.keys(line)[0]?.startsWith("$")) return []
  const { session, parent, directory } = state
  const message = Loose.text(line.id)
  if (!session || !message) return undefined
  if (state.message !== message) Object.assign(state, { message, given: [] })
  const fresh = drafts(line, detail).filter((draft) => !state.given.includes(draft.id))
  state.given.push(...fresh.map((draft) => draft.id))
  return fresh.map((draft) => Draft.complete(GeminiPaths.NAME, { session, parent, directory }, draft))
}

export const format: Transcript.Format<State> = {
  roots: (env) => [GeminiPaths.projects(env)],
  glob: "*/chats/**/*.jsonl",
  usageMarks: ['"sessionId"', '"tokens"'],
  begin,
  events,
}
