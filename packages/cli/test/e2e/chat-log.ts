export * as ChatLog from "./chat-log"
import type { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"

// What a scripted model was sent in the Chat Completions format.

type Body = { messages: { role: string; content: string | null }[]; tools: unknown[] }
type Requests = readonly ScriptedModel.Request[]

export const body = (request: ScriptedModel.Request) => request.body as Body
export const results = (request: ScriptedModel.Request) =>
  body(request).messages.flatMap(({ role, content }) => (role === "tool" ? [content!] : []))
export const masked = (request: ScriptedModel.Request) =>
  results(request).filter((text) => text.startsWith("[old output"))

/** A call of the recall tool, for the output with this marker or for the tool of this name. */
export const recall = (text: string) => ({
  calls: [{ name: "tenure_recall", args: { id: /tenure_recall (\w+)\]/.exec(text)?.[1] ?? text } }],
})

/** The requests that do not start with the one before. */
export function breaks(requests: Requests) {
  const texts = requests.map((request) => JSON.stringify([body(request).tools, ...body(request).messages]).slice(0, -1))
  return texts.flatMap((now, at) => (at > 0 && !now.startsWith(texts[at - 1]!) ? [at] : []))
}

/** The requests with more outputs masked than the one before. */
export const batches = (requests: Requests) =>
  requests.flatMap((request, at) => (at > 0 && masked(request).length > masked(requests[at - 1]!).length ? [at] : []))
