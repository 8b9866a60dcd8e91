export * as Request from "./request"
import type { ModelRequest } from "../model-request"
import type { Sessions } from "../sessions"
import { Api } from "./api"

type Value = NonNullable<Api.Part["result"]>

const blocksOf = (result: Value): Api.Text[] | undefined =>
  result.type === "content" && Array.isArray(result.value) ? result.value : undefined

function textOf(result: Value): string | undefined {
  if (typeof result.value === "string") return result.value
  const blocks = blocksOf(result)
  if (!blocks) return JSON.stringify(result.value)
  return blocks.every((block) => block.type === "text") ? Api.textOf(blocks) : undefined
}

/** A copy that keeps the class of opencode's object. The original may be part of its cached history. */
export const copy = <T extends object>(original: T, change: Partial<T>): T =>
  Object.assign(Object.create(Object.getPrototypeOf(original) as object) as T, original, change)

function resultAt(messages: Api.Message[], place: number, slot: number): ModelRequest.Result {
  const part = (): Api.Part => messages[place]!.content[slot]!
  const set = (result: Value): void => {
    messages[place] = copy(messages[place]!, { content: messages[place]!.content.with(slot, copy(part(), { result })) })
  }
  const replace = (value: string): void => set({ type: part().result!.type === "error" ? "error" : "text", value })
  return {
    call: part().id!,
    tool: part().name!,
    place,
    failed: part().result!.type === "error",
    get text() {
      return textOf(part().result!)
    },
    replace,
    append(text) {
      const blocks = blocksOf(part().result!)
      if (blocks) set({ type: "content", value: [...blocks, { type: "text", text }] })
      else replace(textOf(part().result!) + text)
    },
  }
}

export function view(session: Sessions.Info, request: Api.Request): ModelRequest.Info {
  let results: ModelRequest.Result[] | undefined
  // A tool that the provider runs has its result in the assistant's message, in a form that must stay as it is.
  const collect = (): ModelRequest.Result[] =>
    request.messages.flatMap(({ role, content }, place) =>
      role === "tool"
        ? content.flatMap((part, slot) => (part.result ? resultAt(request.messages, place, slot) : []))
        : [],
    )
  return { session, native: { line: "2.x", request }, results: () => (results ??= collect()) }
}

/** Inside the last system part: some servers refuse a second system message. */
export function addSystem({ system }: Api.Request, text: string): void {
  const last = system.pop()
  system.push(last ? copy(last, { text: `${last.text}\n\n${text}` }) : { type: "text", text })
}
