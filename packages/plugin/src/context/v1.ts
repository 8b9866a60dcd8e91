export * as V1 from "./v1"
import { Wait } from "@tenure/client/link/wait"
import type { History } from "@tenure/rules/context/history"
import type { Keeper } from "@tenure/rules/context/keeper"
import { Marker } from "@tenure/rules/marker"
import { Offer } from "@tenure/rules/offer"
import type { Tool } from "@tenure/schema/tool"
import type { ModelRequest } from "../model-request"
import type { ApiV1 } from "../v1/api"
import { RequestV1 } from "../v1/request"
import { ToolText } from "./tool-text"

// 1.x shows a plugin neither the system text nor the tools at the time of the messages, and never an MCP tool's size.
const FIXED_CHARS = 25_000
const PARAMETERS_CHARS = 400
const MCP_TOOL_CHARS = 300

const LOOK_UP_LIMIT_MS = 2000

/** What one directory's opencode offers, as its hooks let on bit by bit. */
export interface Interface {
  readonly history: (view: ModelRequest.Info, messages: readonly ApiV1.Message[]) => Promise<History.Info>
  /** `keeperOf` gives nothing for a request that is not the agent's. */
  readonly hooks: (keeperOf: (session: string | undefined) => Keeper.Interface | undefined) => ApiV1.Hooks
}

const matches = (pattern: string, name: string): boolean =>
  pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : pattern === name

/** opencode leaves out a tool whose last rule denies all of it. */
function allowsRecall(rules: readonly ApiV1.Rule[]): boolean {
  const rule = rules.findLast(({ permission }) => matches(permission, Marker.RECALL_TOOL))
  return !(rule?.pattern === "*" && rule.action === "deny")
}

export function create(client: ApiV1.Client, onError: (error: unknown) => void): Interface {
  const defined = new Map<string, number>()
  const mcpTools = new Map<string, Set<string>>()
  let ownSkills = false
  let agents: readonly ApiV1.Agent[] | undefined

  const serverOf = (tool: string): string | undefined =>
    defined.has(tool) ? undefined : [...mcpTools.keys()].find((server) => Offer.covers(server, tool))
  const hiddenBy = (keeper: Keeper.Interface): string[] =>
    keeper.hidden().filter((name) => !(ownSkills && name === ToolText.SKILL))

  function offers(): Tool.Offer[] {
    const own = [...defined].filter(([name]) => name !== Marker.RECALL_TOOL && !(ownSkills && name === ToolText.SKILL))
    const servers = [...mcpTools].filter(([, tools]) => tools.size > 0)
    return [
      ...own.map(([name, chars]) => ({ name, chars })),
      ...servers.map(([name, tools]) => ({ name, chars: tools.size * MCP_TOOL_CHARS })),
    ]
  }

  function unanswered(error: unknown): undefined {
    onError(error)
  }

  async function hasWayBack(messages: readonly ApiV1.Message[]): Promise<boolean | undefined> {
    const asked = messages.findLast(({ info }) => info.role === "user")?.info
    agents ??= (await Wait.atMost(LOOK_UP_LIMIT_MS, () => client.app.agents({})).catch(unanswered))?.data
    if (!agents) return undefined
    const agent = agents.find(({ name }) => name === asked?.agent)
    const switches = Object.entries(asked?.tools ?? {})
    const switchedOff = switches.findLast(([pattern]) => matches(pattern, Marker.RECALL_TOOL))?.[1] === false
    return agent !== undefined && allowsRecall(agent.permission) && !switchedOff
  }

  const history: Interface["history"] = async (view, messages) => ({
    wayBack: await hasWayBack(messages),
    slots: view.results().map((result) => {
      const message = messages[result.place]!
      const input = (): unknown => message.parts.find(({ callID }) => callID === result.call)?.state?.input
      return {
        answer: message.info.id,
        call: result.call,
        place: result.place,
        // opencode turns the call of a tool that it did not offer into one of `invalid`.
        tool: result.tool === "invalid" ? String((input() as { tool?: string } | undefined)?.tool) : result.tool,
        input,
        text: () => (result.failed ? undefined : result.text),
        show: (text: string) => result.replace(text),
      }
    }),
    messages: messages.length,
    isAnswer: (place) => messages[place]!.info.role === "assistant",
    charsOf: (place) =>
      messages[place]!.parts.reduce(
        (total, { text, state }) => total + (text ?? JSON.stringify(state?.input) ?? "").length,
        0,
      ),
    fixedChars: () => FIXED_CHARS,
    offers: offers(),
  })

  const hooks: Interface["hooks"] = (keeperOf) => ({
    config({ mcp = {} }) {
      for (const name of Object.keys(mcp)) mcpTools.set(ToolText.serverName(name), new Set())
    },
    "tool.definition"({ toolID }, { description }) {
      defined.set(toolID, description.length + PARAMETERS_CHARS)
    },
    "experimental.chat.system.transform"({ sessionID }, { system }) {
      const keeper = keeperOf(sessionID)
      // Only the agent's own system text describes its surroundings; a title's does not.
      if (!keeper || !system.some((text) => text.includes("<env>"))) return
      ownSkills = system.some(ToolText.hasOwnSkills)
      const hidden = new Set(hiddenBy(keeper))
      if (hidden.size === 0) return
      system.splice(0, Infinity, ...system.map((text) => ToolText.without(text, hidden)))
      RequestV1.addSystem(system, Marker.hidden([...hidden]))
    },
    "chat.params"({ sessionID, message }) {
      const keeper = keeperOf(sessionID)
      if (!keeper) return
      const hidden = new Set([...hiddenBy(keeper), ...(keeper.untouched() ? [Marker.RECALL_TOOL] : [])])
      // No hook names the MCP tools, but opencode looks each tool up here before it sends it.
      const lookUp = (_: object, tool: string | symbol): false | undefined => {
        if (typeof tool !== "string") return undefined
        const server = serverOf(tool)
        if (server !== undefined) mcpTools.get(server)!.add(tool)
        return hidden.has(server ?? tool) ? false : undefined
      }
      const switches = Object.getOwnPropertyDescriptors(message.tools ?? {})
      message.tools = Object.create(new Proxy({}, { get: lookUp }), switches) as Record<string, boolean>
    },
  })

  return { history, hooks }
}
