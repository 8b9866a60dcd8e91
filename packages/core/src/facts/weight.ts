export * as Weight from "./weight"
import type { ToolCall } from "../call/tool-call"
import { Tally } from "../context/saving/tally"

/** A call also takes a model request, whose reasoning and cached prompt are not in its text. */
const REQUEST_TOKENS = 300
/** One long output must not make its detour outrank all others. */
const MAX_CALL_TOKENS = 3000

export const ofText = (text: string): number => Math.ceil(text.length / Tally.CHARS_PER_TOKEN)

export const ofCall = (call: ToolCall.Info): number =>
  Math.min(MAX_CALL_TOKENS, REQUEST_TOKENS + ofText(call.input) + ofText(call.output))
