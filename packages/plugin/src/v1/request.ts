export * as RequestV1 from "./request"
import type { ModelRequest } from "../model-request"
import type { Sessions } from "../sessions"
import type { ApiV1 } from "./api"

/** A class, since a long session makes thousands of these for each request. */
class Result implements ModelRequest.Result {
  readonly call: string
  readonly tool: string
  readonly failed: boolean

  constructor(
    private readonly messages: ApiV1.Message[],
    readonly place: number,
    private readonly slot: number,
  ) {
    const { callID, tool, state } = this.part
    this.call = callID!
    this.tool = tool!
    this.failed = state!.status === "error"
  }

  get text(): string | undefined {
    return this.part.state![this.failed ? "error" : "output"]
  }

  replace(text: string): void {
    const message = this.messages[this.place]!
    const state = { ...this.part.state!, [this.failed ? "error" : "output"]: text }
    this.messages[this.place] = { ...message, parts: message.parts.with(this.slot, { ...this.part, state }) }
  }

  append(text: string): void {
    this.replace((this.text ?? "") + text)
  }

  private get part(): ApiV1.Part {
    return this.messages[this.place]!.parts[this.slot]!
  }
}

/** opencode shows a placeholder for a result that it has pruned itself. */
const isShown = ({ state }: ApiV1.Part): boolean =>
  (state?.status === "completed" || state?.status === "error") && !state.time?.compacted

function collect(messages: ApiV1.Message[]): Result[] {
  const results: Result[] = []
  messages.forEach(({ parts }, place) =>
    parts.forEach((part, slot) => isShown(part) && results.push(new Result(messages, place, slot))),
  )
  return results
}

export function view(session: Sessions.Info, messages: ApiV1.Message[]): ModelRequest.Info {
  let results: ModelRequest.Result[] | undefined
  return { session, native: { line: "1.x", messages }, results: () => (results ??= collect(messages)) }
}

/** Inside the last entry: each entry becomes a system message, and some servers refuse a second one. */
export const addSystem = (system: string[], text: string): void =>
  void system.push([system.pop(), text].filter(Boolean).join("\n\n"))
