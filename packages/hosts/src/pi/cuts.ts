export * as PiCuts from "./cuts"
import { NoteFile } from "@tenure/client/link/note-file"
import type { Plans } from "@tenure/client/link/plans"
import type { History } from "@tenure/rules/context/history"
import { Keeper } from "@tenure/rules/context/keeper"
import type { Memory } from "@tenure/rules/context/memory"
import { Marker } from "@tenure/rules/marker"
import type { Event } from "@tenure/schema/event"
import { Loose } from "../loose"
import type { PiApi } from "./api"

/** Pi's system text and its four usual tools, which the `context` event does not show. */
const FIXED_CHARS = 6000

export interface Options {
  readonly home: string
  readonly pi: PiApi.Interface
  readonly plans: Plans.Interface
  readonly origin: () => Event.Origin
  readonly log: (error: unknown) => void
}

function history(messages: Loose.Fields[], wayBack: boolean): History.Info {
  const partsOf = (message: Loose.Fields): Loose.Fields[] => Loose.list(message.content).map(Loose.fields)
  let latest: Loose.Fields = {}
  const slots = messages.flatMap((message, place): History.Slot[] => {
    if (message.role === "assistant") latest = message
    if (message.role !== "toolResult") return []
    const answer = latest
    const slot: History.Slot = {
      answer: String(answer.timestamp),
      call: String(message.toolCallId),
      place,
      tool: String(message.toolName),
      input: () => partsOf(answer).find(({ id }) => id === message.toolCallId)?.arguments,
      text: () => (partsOf(message).every(({ type }) => type === "text") ? Loose.prose(message.content) : undefined),
      // Pi hands over a copy. Given other messages, it would fold its later system messages into the first, and miss the cache.
      show: (text) => void Object.assign(message, { content: [{ type: "text", text }] }),
    }
    return [slot]
  })
  return {
    slots,
    messages: messages.length,
    isAnswer: (place) => messages[place]!.role === "assistant",
    charsOf: (place) =>
      messages[place]!.role === "toolResult" ? 0 : JSON.stringify(messages[place]!.content ?? "").length,
    fixedChars: () => FIXED_CHARS,
    wayBack,
    offers: [],
  }
}

/** Gives the agent the recall tool, and returns the handler of Pi's `context` event. */
export function open({ home, pi, plans, origin, log }: Options): (event: Loose.Fields) => Promise<object> {
  const keeper = Keeper.create({
    ...NoteFile.open<Memory.Note>(home, origin(), log),
    // Pi can keep a cache warm through a pause, so no pause proves that it has expired.
    ask: ({ idle_ms: _idle, ...question }) => plans.cuts(origin(), question),
  })
  pi.registerTool({
    name: Marker.RECALL_TOOL,
    label: "Recall",
    description: Marker.RECALL_DESCRIPTION,
    parameters: { type: "object", properties: { id: Marker.RECALL_ARGUMENT }, required: ["id"] },
    execute: async (_, input) => ({ content: [{ type: "text", text: keeper.recall(input) }], details: {} }),
  })
  return async (event) => {
    const messages = Loose.list(event.messages).map(Loose.fields)
    await keeper.prepare(history(messages, pi.getActiveTools().includes(Marker.RECALL_TOOL)))
    return { messages }
  }
}
