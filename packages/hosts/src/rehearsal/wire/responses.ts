export * as Responses from "./responses"
import { Loose } from "../../loose"
import { Wire } from "./wire"

interface Tool {
  readonly type: string
  readonly name?: string
  readonly tools?: readonly Tool[]
}

interface Body {
  readonly model: string
  readonly instructions?: string
  readonly input: readonly (Tool & { readonly role?: string; readonly content?: unknown })[]
  readonly tools?: readonly Tool[]
  readonly stream?: boolean
}

const names = (tools: readonly Tool[]): string[] =>
  tools.flatMap((tool) => (tool.tools ? names(tool.tools) : (tool.name ?? tool.type)))

function read(json: unknown): Wire.Asked {
  const { model, instructions, input, tools = [], stream } = json as Body
  const told = input
    .filter(({ role }) => role === "system" || role === "developer")
    .map(({ content }) => Loose.prose(content))
  return {
    model,
    tools: names([...tools, ...input.filter(({ type }) => type === "additional_tools")]),
    system: [instructions ?? "", ...told].filter(Boolean),
    stream: stream === true,
  }
}

/** A call whose `args` are a string goes to a tool that takes free text. A dot in its name ends a namespace. */
function item({ id, name: path, args }: Wire.Answer["calls"][number]): object {
  const [name, namespace] = path.split(".").reverse()
  return typeof args === "string"
    ? { type: "custom_tool_call", call_id: id, name, namespace, input: args }
    : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(args) }
}

function answer({ id, text, calls, usage }: Wire.Answer, { model, stream }: Wire.Asked): Response {
  const message = { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] }
  const output = [...(text === undefined ? [] : [message]), ...calls.map(item)]
  const input_tokens = usage.input + usage.cache_read + usage.cache_write
  const counts = {
    input_tokens,
    input_tokens_details: { cached_tokens: usage.cache_read, cache_write_tokens: usage.cache_write },
    output_tokens: usage.output,
    total_tokens: input_tokens + usage.output,
  }
  const response = { id, object: "response", model, status: "completed", output, usage: counts }
  if (!stream) return Response.json(response)
  const frames = [
    { type: "response.created", response: { id } },
    ...output.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
    { type: "response.completed", response },
  ]
  return Wire.sse(frames.map((data) => ({ event: data.type, data })))
}

/** OpenAI's Responses. */
export const wire: Wire.Interface = {
  name: "responses",
  matches: (url) => url.pathname.endsWith("/responses"),
  read,
  answer,
  refuse: (status, message) => Response.json({ error: { message, code: status } }, { status }),
}
