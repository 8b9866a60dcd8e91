export * as PiMessage from "./message"
import type { Event } from "@tenure/schema/event"
import { Draft } from "../draft"
import { Loose } from "../loose"

// The extension and the transcript see the same messages, and both map them here.

export type Spend = Pick<Event.Of<"step.end">, "model" | "tokens" | "cost">

const EXIT_FOOTER = /\n{0,3}Command exited with code (\d{1,10})$/
const FOOTER_CHARS = 50
const SHELL_TOOLS = new Set<unknown>(["bash", "powershell"])

/** Of anything with a `usage`. A model without prices has the cost 0, which is no price. */
export function spend({ provider, model, usage }: Loose.Fields): Spend {
  const counts = Loose.fields(usage)
  const { total } = Loose.fields(counts.cost)
  return {
    model: Loose.text(model) && [Loose.text(provider), model].filter(Boolean).join("/"),
    cost: typeof total === "number" && total > 0 ? total : undefined,
    tokens: {
      input: Loose.count(counts.input),
      cache_read: Loose.count(counts.cacheRead),
      cache_write: Loose.count(counts.cacheWrite),
      cache_write_1h: Loose.count(counts.cacheWrite1h) || undefined,
      output: Loose.count(counts.output),
    },
  }
}

function assistant(session: string, message: Loose.Fields, key: string): Draft.Info[] {
  const step: Draft.Info = { type: "step.end", id: Draft.id(session, "step.end", key), ...spend(message) }
  // The calls of a reply that broke off never run.
  const broken = message.stopReason === "aborted" || message.stopReason === "error"
  const calls = Loose.list(broken ? [] : message.content)
    .map(Loose.fields)
    .flatMap((part): Draft.Info[] => {
      const [call, tool] = [callName(part.id), Loose.text(part.name)]
      if (part.type !== "toolCall" || !call || !tool) return []
      const input = (part.arguments ?? {}) as Event.Of<"tool.start">["input"]
      return [
        {
          type: "tool.start",
          id: Draft.id(session, "tool.start", `${String(message.timestamp)}/${call}`),
          call,
          tool,
          input,
        },
      ]
    })
  return [step, ...calls]
}

/** For OpenAI's Responses API, Pi adds `|` and an item's ID of several hundred characters to a call's own. */
export const callName = (id: unknown): string | undefined => Loose.text(id)?.split("|")[0]?.slice(0, 128)

function toolResult(session: string, message: Loose.Fields, key: string): Draft.Info[] {
  const call = callName(message.toolCallId)
  if (!call) return []
  const end = { type: "tool.end", id: Draft.id(session, "tool.end", `${key}/${call}`), call } as const
  const output = Loose.prose(message.content)
  const isShell = SHELL_TOOLS.has(message.toolName)
  if (!message.isError) return [{ ...end, output, exit: isShell ? 0 : undefined }]
  const footer = isShell ? EXIT_FOOTER.exec(output.slice(-FOOTER_CHARS)) : null
  return [
    footer
      ? { ...end, output: output.slice(0, -footer[0].length), exit: Number(footer[1]) }
      : { ...end, output, error: true },
  ]
}

function ofRole(session: string, message: Loose.Fields, at: number): Draft.Info[] {
  if (message.role === "assistant")
    return assistant(session, message, `${at}/${Loose.text(message.responseId)?.slice(-32) ?? ""}`)
  if (message.role === "toolResult") return toolResult(session, message, String(at))
  if (message.role !== "user") return []
  return [{ type: "prompt", id: Draft.id(session, "prompt", at), text: Loose.prose(message.content) }]
}

/** A message has no ID until it is stored, so its events go by its time. */
export function drafts(session: string, message: Loose.Fields): Draft.Info[] {
  const at = Loose.count(message.timestamp)
  return at ? ofRole(session, message, at) : []
}

/** The events of a session's entry that is no message: a compaction, a branch's summary, a cache's refresh. */
export function ofEntry(session: string, entry: Loose.Fields): Draft.Info[] {
  const key = Loose.text(entry.id)
  const found: Draft.Info[] = []
  if (!key) return found
  const at = Loose.time(entry.timestamp)
  const purpose = entry.type === "usage" ? undefined : "compaction"
  if (Loose.isFields(entry.usage))
    found.push({ type: "step.end", id: Draft.id(session, "step.end", key), at, purpose, ...spend(entry) })
  if (entry.type === "compaction") found.push({ type: "compaction", id: Draft.id(session, "compaction", key), at })
  return found
}
