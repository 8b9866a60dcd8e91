export * as CopilotPayload from "./payload"
import type { Event } from "@tenure/schema/event"
import { Draft } from "../draft"
import { Loose } from "../loose"

// A payload names no call or prompt. But the transcript keeps a copy of each payload, so both can go by its time.

export type Input = Event.Of<"tool.start">["input"]
export type Result = Pick<Event.Of<"tool.end">, "output" | "exit" | "error">

const SHELL_FOOTER = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>$/
/** The footer, at most. Matching the end alone keeps the time flat on a long output. */
const FOOTER_CHARS = 200

/** The footer counts the shells, which would make a repeated command look like progress. */
export function result(shown: string): Result {
  const footer = SHELL_FOOTER.exec(shown.slice(-FOOTER_CHARS))
  return footer ? { output: shown.slice(0, -footer[0].length), exit: Number(footer[1]) } : { output: shown }
}

/** Older versions give the arguments as JSON text. */
export const input = (args: unknown): Input =>
  ((typeof args === "string" ? Loose.parse(args) : undefined) ?? args ?? {}) as Input

export const fingerprint = (tool: unknown, args: unknown): string =>
  Bun.hash(JSON.stringify([tool, input(args)])).toString(36)

/** The events of a payload of `hook`, the same wherever it is read. */
export function drafts(hook: unknown, payload: Loose.Fields): Draft.Info[] {
  const [session, at, tool] = [
    Loose.text(payload.sessionId),
    Loose.count(payload.timestamp),
    Loose.text(payload.toolName),
  ]
  if (!session || !at) return []
  if (hook === "userPromptSubmitted")
    return [{ type: "prompt", id: Draft.id(session, "prompt", at), at, text: Loose.text(payload.prompt) ?? "" }]
  if (!tool || (hook !== "postToolUse" && hook !== "postToolUseFailure")) return []
  const call = `${at}-${fingerprint(tool, payload.toolArgs)}`
  const outcome: Result =
    hook === "postToolUse"
      ? result(Loose.text(Loose.fields(payload.toolResult).textResultForLlm) ?? "")
      : { output: "", error: Loose.text(payload.error) ?? true }
  return [
    { type: "tool.start", id: Draft.id(session, "tool.start", call), at, call, tool, input: input(payload.toolArgs) },
    { type: "tool.end", id: Draft.id(session, "tool.end", call), at, call, ...outcome },
  ]
}
