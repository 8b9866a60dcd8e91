export * as Current from "./current"
import type { History } from "@tenure/rules/context/history"
import type { Keeper } from "@tenure/rules/context/keeper"
import { Marker } from "@tenure/rules/marker"
import type { Tool } from "@tenure/schema/tool"
import { Api } from "../current/api"
import { Request } from "../current/request"
import type { ModelRequest } from "../model-request"
import { ToolText } from "./tool-text"

/** The JSON around a tool's description and parameters. */
const WRAPPER_CHARS = 70

/** opencode builds the same definitions for every request, and measuring them is most of the work. */
const measured = new Map<string, { readonly description: string; readonly chars: number }>()

function charsOfTool(name: string, { description, input }: Api.Request["tools"][string]): number {
  if (measured.get(name)?.description !== description)
    measured.set(name, { description, chars: description.length + JSON.stringify(input).length + WRAPPER_CHARS })
  return measured.get(name)!.chars
}

function systemTexts({ system, messages }: Api.Request): string[] {
  const updates = messages.filter(({ role }) => role === "system").map(({ content }) => Api.textOf(content))
  return [...system.map(({ text = "" }) => text), ...updates]
}

function offersOf(request: Api.Request): Tool.Offer[] {
  const texts = systemTexts(request)
  const inner = new Map(request.tools[ToolText.EXECUTE] ? texts.flatMap((text) => [...ToolText.namespaces(text)]) : [])
  const ownSkills = texts.some(ToolText.hasOwnSkills)
  const skillsChars = texts.reduce(
    (total, text) => total + text.length - ToolText.without(text, new Set([ToolText.SKILL])).length,
    0,
  )
  const direct = Object.entries(request.tools)
    .filter(([name]) => name !== Marker.RECALL_TOOL && !(name === ToolText.SKILL && ownSkills))
    .map(([name, tool]) => ({ name, chars: charsOfTool(name, tool) + (name === ToolText.SKILL ? skillsChars : 0) }))
  return [...direct, ...Array.from(inner, ([name, chars]) => ({ name, chars, via: ToolText.EXECUTE }))]
}

/** A request of opencode 2.x, for a keeper. */
export function history(view: ModelRequest.Info, request: Api.Request): History.Info {
  const { messages } = request
  const answerBefore = (place: number): Api.Message | undefined => {
    while (place > 0 && messages[place]!.role !== "assistant") place--
    return messages[place]
  }
  return {
    slots: view.results().map((result) => {
      const answer = answerBefore(result.place)
      return {
        answer: answer?.id ?? "",
        call: result.call,
        place: result.place,
        tool: result.tool,
        input: () => answer?.content.find(({ type, id }) => type === "tool-call" && id === result.call)?.input,
        text: () => (result.failed ? undefined : result.text),
        show: (text: string) => result.replace(text),
      }
    }),
    messages: messages.length,
    isAnswer: (place) => messages[place]!.role === "assistant",
    charsOf: (place) =>
      messages[place]!.content.reduce(
        (total, part) => total + (part.text ?? JSON.stringify(part.input) ?? "").length,
        0,
      ),
    fixedChars: () =>
      Object.entries(request.tools).reduce(
        (total, [name, tool]) => total + charsOfTool(name, tool),
        Api.textOf(request.system).length,
      ),
    wayBack: Marker.RECALL_TOOL in request.tools,
    offers: offersOf(request),
  }
}

/** Takes the hidden tools out of a request, with the text that describes them, and says which they are. */
export function hide(request: Api.Request, keeper: Keeper.Interface): void {
  if (keeper.untouched()) delete request.tools[Marker.RECALL_TOOL]
  const ownSkills = keeper.hidden().includes(ToolText.SKILL) && systemTexts(request).some(ToolText.hasOwnSkills)
  const hidden = new Set(keeper.hidden().filter((name) => !(ownSkills && name === ToolText.SKILL)))
  if (hidden.size === 0) return
  for (const name of hidden) delete request.tools[name]
  const shortened = <Part extends Api.Text>(parts: readonly Part[]): Part[] =>
    parts.flatMap((part) => {
      const text = part.text && ToolText.without(part.text, hidden)
      return text === part.text ? part : text?.trim() ? Request.copy<Part>(part, { text } as Partial<Part>) : []
    })
  request.system.splice(0, Infinity, ...shortened(request.system))
  for (let place = request.messages.length - 1; place >= 0; place--) {
    const message = request.messages[place]!
    if (message.role !== "system") continue
    const content = shortened(message.content)
    request.messages.splice(place, 1, ...(content.length > 0 ? [Request.copy(message, { content })] : []))
  }
  Request.addSystem(request, Marker.hidden([...hidden]))
}
