export * as CodexEvents from "./events"
import type { Event } from "@tenure/schema/event"
import { Draft } from "../draft"

// What the hooks and the transcript both report, so that they agree on it.

export const HOST = "codex"

/** A fork may copy its parent's calls, and they must count once. */
const scope = (session: string, key: string): string => (Draft.isUnique(key) ? HOST : session)

/** A turn holds several prompts when the user steers it. */
export const prompt = (session: string, turn: string, text: string): Draft.Info => ({
  type: "prompt",
  id: Draft.id(session, "prompt", `${turn}:${Bun.hash.xxHash32(text.trim())}`),
  text,
})

export const turnEnd = (session: string, turn: string, outcome: Event.Of<"turn.end">["outcome"]): Draft.Info => ({
  type: "turn.end",
  id: Draft.id(session, "turn.end", turn),
  outcome,
})

export const toolStart = (session: string, call: string, tool: string, input: unknown): Draft.Info => ({
  type: "tool.start",
  id: Draft.id(scope(session, call), "tool.start", call),
  call,
  tool,
  input: (input ?? {}) as Event.Of<"tool.start">["input"],
})

export type Result = Pick<Event.Of<"tool.end">, "output" | "exit" | "error">

export const toolEnd = (session: string, call: string, result: Result): Draft.Info => ({
  type: "tool.end",
  id: Draft.id(scope(session, call), "tool.end", call),
  call,
  ...result,
})
