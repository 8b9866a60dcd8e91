export * as StoredMessage from "./stored-message"
import type { Event } from "@tenure/schema/event"
import { Draft } from "../draft"
import { Loose } from "../loose"

/** A message of either line. A step's request key is the one that the plugin gives it live. */
export interface Info {
  readonly session: string
  readonly id: string
  /** Its row's type, on 2.x. */
  readonly type: string | null
  readonly at: number
  readonly data: Loose.Fields
  /** 1.x keeps a message's text and calls in rows of their own. */
  readonly parts: readonly Loose.Fields[]
}

const timeOf = (value: unknown, otherwise: number): number => Loose.count(value) || otherwise

function modelOf({ data }: Info): string | undefined {
  const model = Loose.isFields(data.model) ? data.model : data
  const [provider, name, variant] = [model.providerID, model.id ?? model.modelID, model.variant].map(Loose.text)
  return provider && name && `${provider}/${name}${variant && variant !== "default" ? `#${variant}` : ""}`
}

function step(message: Info, request: string, purpose: Event.Purpose): Draft.Info[] {
  const { session, data, at } = message
  const given = Loose.fields(data.tokens)
  const tokens = {
    input: Loose.count(given.input),
    cache_read: Loose.count(Loose.fields(given.cache).read),
    cache_write: Loose.count(Loose.fields(given.cache).write),
    output: Loose.count(given.output) + Loose.count(given.reasoning),
  }
  const sum = tokens.input + tokens.cache_read + tokens.cache_write + tokens.output
  // Still running, or refused.
  if (sum === 0) return []
  const id = Draft.id(session, "step.end", `${message.id}:${sum}`)
  const cost = typeof data.cost === "number" && data.cost > 0 ? data.cost : undefined
  const ended = timeOf(Loose.fields(data.time).completed, at)
  return [{ type: "step.end", id, at: ended, request, purpose, model: modelOf(message), tokens, cost }]
}

function call({ session, id, at }: Info, part: Loose.Fields): Draft.Info[] {
  const state = Loose.fields(part.state)
  const [name, tool] = [Loose.text(part.callID ?? part.id), Loose.text(part.tool ?? part.name)]
  const error = state.status === "error"
  if (!name || !tool || (!error && state.status !== "completed")) return []
  const time = Loose.fields(state.time ?? part.time)
  const { exit } = Loose.fields(state.metadata)
  const output = Loose.prose(
    error ? (Loose.fields(state.error).message ?? state.error) : (state.output ?? state.content),
  )
  const input = (state.input ?? null) as Event.Of<"tool.start">["input"]
  const started = timeOf(time.start ?? time.created, at)
  return [
    { type: "tool.start", id: Draft.id(session, "tool.start", `${id}:${name}`), at: started, call: name, tool, input },
    {
      type: "tool.end",
      id: Draft.id(session, "tool.end", `${id}:${name}`),
      at: timeOf(time.end ?? time.completed, started),
      call: name,
      output,
      ...(error && { error }),
      ...(Number.isSafeInteger(exit) && { exit: exit as number }),
    },
  ]
}

export function events(message: Info): Draft.Info[] {
  const { session, id, at, data, parts } = message
  const compacted: Draft.Info = { type: "compaction", id: Draft.id(session, "compaction", id), at }
  switch (message.type ?? data.role) {
    case "user": {
      const text = Loose.text(data.text) ?? Loose.prose(parts.filter((part) => part.type === "text" && !part.synthetic))
      return text ? [{ type: "prompt", id: Draft.id(session, "prompt", id), at, text }] : []
    }
    case "assistant": {
      if (data.summary === true) return [...step(message, id, "compaction"), compacted]
      const tools = [...parts, ...Loose.list(data.content).map(Loose.fields)].filter((part) => part.type === "tool")
      return [...tools.flatMap((part) => call(message, part)), ...step(message, id, "agent")]
    }
    case "compaction":
      return [...step(message, `compaction:${at}`, "compaction"), ...(data.status === "failed" ? [] : [compacted])]
    default:
      return []
  }
}
