export * as RequestV1 from "./request"
import type { ModelRequest } from "../model-request"
import type { Sessions } from "../sessions"
import type { ApiV1 } from "./api"

function resultAt(messages: ApiV1.Message[], place: number, slot: number): ModelRequest.Result {
  const part = (): ApiV1.Part => messages[place]!.parts[slot]!
  const field = part().state!.status === "error" ? "error" : "output"
  const replace = (text: string): void => {
    const edited = { ...part(), state: { ...part().state!, [field]: text } }
    messages[place] = { ...messages[place]!, parts: messages[place]!.parts.with(slot, edited) }
  }
  return {
    call: part().callID!,
    tool: part().tool!,
    place,
    failed: field === "error",
    get text() {
      return part().state![field]
    },
    replace,
    append: (text) => replace((part().state![field] ?? "") + text),
  }
}

/** opencode shows a placeholder for a result that it has pruned itself. */
const isShown = ({ state }: ApiV1.Part): boolean =>
  (state?.status === "completed" || state?.status === "error") && !state.time?.compacted

export function view(session: Sessions.Info, messages: ApiV1.Message[]): ModelRequest.Info {
  let results: ModelRequest.Result[] | undefined
  const collect = (): ModelRequest.Result[] =>
    messages.flatMap(({ parts }, place) =>
      parts.flatMap((part, slot) => (isShown(part) ? resultAt(messages, place, slot) : [])),
    )
  return { session, native: { line: "1.x", messages }, results: () => (results ??= collect()) }
}

/** Inside the last entry: each entry becomes a system message, and some servers refuse a second one. */
export const addSystem = (system: string[], text: string): void =>
  void system.push([system.pop(), text].filter(Boolean).join("\n\n"))
