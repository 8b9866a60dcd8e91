export * as GenerateContent from "./generate-content"
import { Wire } from "./wire"

interface Body {
  readonly systemInstruction?: { readonly parts: readonly { readonly text?: string }[] }
  readonly tools?: readonly { readonly functionDeclarations?: readonly { readonly name: string }[] }[]
}

const ROUTE = /\/models\/(.+):(generateContent|streamGenerateContent)$/

function read(json: unknown, url: URL): Wire.Asked {
  const { systemInstruction, tools = [] } = json as Body
  const [, model = "", method] = ROUTE.exec(url.pathname)!
  return {
    model,
    tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    system: systemInstruction ? [systemInstruction.parts.map((part) => part.text ?? "").join("\n")] : [],
    stream: method === "streamGenerateContent",
  }
}

function answer({ id, text, calls, usage }: Wire.Answer, { model, stream }: Wire.Asked): Response {
  const parts = [...(text ? [{ text }] : []), ...calls.map(({ name, args }) => ({ functionCall: { name, args } }))]
  // This format has no cache writes, and counts thoughts beside the answer's own tokens.
  const promptTokenCount = usage.input + usage.cache_read + usage.cache_write
  const thoughtsTokenCount = Math.floor(usage.output / 5)
  const data = {
    responseId: id,
    modelVersion: model,
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount,
      cachedContentTokenCount: usage.cache_read,
      candidatesTokenCount: usage.output - thoughtsTokenCount,
      thoughtsTokenCount,
      totalTokenCount: promptTokenCount + usage.output,
    },
  }
  return stream ? Wire.sse([{ data }]) : Response.json(data)
}

/** Google's Gemini API. */
export const wire: Wire.Interface = {
  name: "generate-content",
  matches: (url) => ROUTE.test(url.pathname),
  read,
  answer,
  refuse: (status, message) => Response.json({ error: { message, code: status } }, { status }),
}
