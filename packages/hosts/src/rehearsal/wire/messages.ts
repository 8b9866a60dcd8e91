export * as Messages from "./messages"
import { Loose } from "../../loose"
import { Wire } from "./wire"

interface Body {
  readonly model: string
  readonly system?: unknown
  readonly tools?: readonly { readonly name: string }[]
  readonly stream?: boolean
}

function read(json: unknown): Wire.Asked {
  const { model, system, tools = [], stream } = json as Body
  return {
    model,
    tools: tools.map((tool) => tool.name),
    system: system ? [Loose.prose(system)] : [],
    stream: stream === true,
  }
}

function answer({ id, text, calls, usage }: Wire.Answer, { model, stream }: Wire.Asked): Response {
  const content = [
    ...(text === undefined ? [] : [{ type: "text" as const, text }]),
    ...calls.map((call) => ({ type: "tool_use" as const, id: call.id, name: call.name, input: call.args })),
  ]
  const counts = {
    input_tokens: usage.input,
    cache_read_input_tokens: usage.cache_read,
    cache_creation_input_tokens: usage.cache_write,
    output_tokens: usage.output,
  }
  const head = { id, type: "message", role: "assistant", model }
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn"
  if (!stream) return Response.json({ ...head, content, stop_reason, usage: counts })
  const blocks = content.flatMap((block, index) => {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]
  })
  const frames = [
    // As from the real API, the output's count is right only at the end.
    { type: "message_start", message: { ...head, content: [], usage: { ...counts, output_tokens: 1 } } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output } },
    { type: "message_stop" },
  ]
  return Wire.sse(frames.map((data) => ({ event: data.type, data })))
}

/** Anthropic's Messages. */
export const wire: Wire.Interface = {
  name: "messages",
  matches: (url) => url.pathname.endsWith("/v1/messages"),
  read,
  answer,
  refuse: (status, message) => Response.json({ type: "error", error: { type: "api_error", message } }, { status }),
}
