export * as Controls from "./controls"
import type { Api } from "../current/api"
import type { ModelRequest } from "../model-request"
import type { Sessions } from "../sessions"
import { ApiV1 } from "../v1/api"
import { NoticeChannel } from "./notice-channel"

/** What the service can have done to a session, on either line of opencode. */
export interface Interface {
  readonly setup?: () => Promise<unknown>
  /** Sees each of the agent's requests. */
  readonly observe?: (request: ModelRequest.Info) => void
  readonly tell: (session: Sessions.Info, notice: string) => Promise<unknown>
  readonly startTurn: (session: Sessions.Info, text: string) => Promise<unknown>
  readonly interrupt: (session: Sessions.Info) => Promise<unknown>
}

export function current({ session, rpc }: Api.Context): Interface {
  let channel: Api.Channel | undefined
  return {
    setup: async () => (channel = await rpc.register(NoticeChannel.definition, {})),
    tell: async ({ id }, message) => channel?.events.emit("notice", { sessionID: id, message }),
    startTurn: ({ id }, text) => session.synthetic({ sessionID: id, text, description: "Tenure" }),
    interrupt: ({ id }) => session.interrupt({ sessionID: id }),
  }
}

export function v1({ session, tui }: ApiV1.Client): Interface {
  /** A turn that names neither would run as the default agent, with its permissions, and lose the model's variant. */
  const asked = new WeakMap<Sessions.Info, ApiV1.MessageInfo | undefined>()
  return {
    observe({ session: own, native }) {
      if (native.line === "1.x") asked.set(own, native.messages.findLast(({ info }) => info.role === "user")?.info)
    },
    tell: async (_, message) =>
      ApiV1.isHeadless() ? console.error(message) : tui.showToast({ body: { ...NoticeChannel.TOAST, message } }),
    async startTurn(own, text) {
      const { agent, model, tools } = asked.get(own) ?? {}
      if (!agent || !model) throw new Error("the session's agent is not known")
      const { variant, ...name } = model
      const body = { agent, model: name, variant, tools, parts: [{ type: "text" as const, text, synthetic: true }] }
      return session.promptAsync({ path: { id: own.id }, body, throwOnError: true })
    },
    interrupt: ({ id }) => session.abort({ path: { id }, throwOnError: true }),
  }
}
