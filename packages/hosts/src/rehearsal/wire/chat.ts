export * as Chat from "./chat"
import { Wire } from "./wire"

export interface Message {
  readonly role: string
  readonly content?: string | readonly { readonly text?: string }[] | null
  readonly tool_call_id?: string
}

export interface Body {
  readonly model: string
  readonly messages: readonly Message[]
  readonly tools?: readonly { readonly function: { readonly name: string } }[]
  readonly stream?: boolean
  readonly reasoning_effort?: string
}

export const textOf = ({ content }: Message): string =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n")

function read(json: unknown): Wire.Asked {
  const body = json as Body
  return {
    model: body.model,
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    system: body.messages.filter(({ role }) => role === "system" || role === "developer").map(textOf),
    stream: body.stream === true,
  }
}

function answer({ id, text, calls, usage }: Wire.Answer, { model, stream }: Wire.Asked): Response {
  const tool_calls = calls.map((call, index) => ({
    index,
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.args) },
  }))
  const message = { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls }) }
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop"
  // This format has no cache writes: they are plain input.
  const prompt_tokens = usage.input + usage.cache_read + usage.cache_write
  const counts = {
    prompt_tokens,
    completion_tokens: usage.output,
    total_tokens: prompt_tokens + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cache_read },
  }
  const head = { id, model, created: Math.floor(Date.now() / 1000) }
  if (!stream)
    return Response.json({
      ...head,
      object: "chat.completion",
      choices: [{ index: 0, message, finish_reason }],
      usage: counts,
    })
  const chunks = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage: counts },
  ].map((chunk) => ({ data: { ...head, object: "chat.completion.chunk", ...chunk } }))
  return Wire.sse([...chunks, { data: "[DONE]" }])
}

/** OpenAI's Chat Completions. */
export const wire: Wire.Interface = {
  name: "chat",
  matches: (url) => url.pathname.endsWith("/chat/completions"),
  read,
  answer,
  refuse: (status, message) => Response.json({ error: { message, code: status } }, { status }),
}
