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

/** A class, since a long session makes thousands of these for each request. */
class Result implements ModelRequest.Result {
  readonly call: string
  readonly tool: string
  readonly failed: boolean

  constructor(
    private readonly messages: Api.Message[],
    readonly place: number,
    private readonly slot: number,
  ) {
    const { id, name, result } = this.part
    this.call = id!
    this.tool = name!
    this.failed = result!.type === "error"
  }

  get text(): string | undefined {
    return textOf(this.part.result!)
  }

  replace(value: string): void {
    this.set({ type: this.failed ? "error" : "text", value })
  }

  append(text: string): void {
    const blocks = blocksOf(this.part.result!)
    if (blocks) this.set({ type: "content", value: [...blocks, { type: "text", text }] })
    else this.replace(this.text + text)
  }

  private get part(): Api.Part {
    return this.messages[this.place]!.content[this.slot]!
  }

  private set(result: Value): void {
    const message = this.messages[this.place]!
    this.messages[this.place] = copy(message, { content: message.content.with(this.slot, copy(this.part, { result })) })
  }
}

function collect(messages: Api.Message[]): Result[] {
  const results: Result[] = []
  messages.forEach(({ role, content }, place) => {
    // A tool that the provider runs has its result in the assistant's message, in a form that must stay as it is.
    if (role === "tool") content.forEach((part, slot) => part.result && results.push(new Result(messages, place, slot)))
  })
  return results
}

export function view(session: Sessions.Info, request: Api.Request): ModelRequest.Info {
  let results: ModelRequest.Result[] | undefined
  return { session, native: { line: "2.x", request }, results: () => (results ??= collect(request.messages)) }
}

/** Inside the last system part: some servers refuse a second system message. */
export function addSystem({ system }: Api.Request, text: string): void {
  const last = system.pop()
  system.push(last ? copy(last, { text: `${last.text}\n\n${text}` }) : { type: "text", text })
}
