export * as ClaudeEvents from "./events"
import type { Event } from "@tenure/schema/event"
import { Draft } from "../draft"

// What the hooks and the transcript both report, so that they agree on it.

export const HOST = "claude"

/** A sub-agent has no session ID of its own. */
export const member = (session: string, agent: string | undefined): Pick<Draft.Origin, "session" | "parent"> =>
  agent ? { session: `${session}/${agent}`, parent: session } : { session }

/** A fork copies its parent's lines under a new session ID, and they must count once. */
const scope = (session: string, key: string): string => (Draft.isUnique(key) ? HOST : session)

export const prompt = (session: string, key: string | undefined, text: string): Draft.Info => ({
  type: "prompt",
  id: key ? Draft.id(session, "prompt", key) : Draft.freshId(),
  text,
})

export const toolStart = (session: string, call: string, tool: string, input: unknown): Draft.Info => ({
  type: "tool.start",
  id: Draft.id(scope(session, call), "tool.start", call),
  call,
  tool,
  input: (input ?? {}) as Event.Of<"tool.start">["input"],
})

export function toolEnd(session: string, call: string, output: string, failed: boolean): Draft.Info {
  const exit = failed ? /^Exit code (\d{1,9})\b/.exec(output)?.[1] : undefined
  const outcome = exit ? { exit: Number(exit) } : { error: failed }
  return { type: "tool.end", id: Draft.id(scope(session, call), "tool.end", call), call, output, ...outcome }
}
