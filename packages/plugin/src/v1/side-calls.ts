export * as SideCallsV1 from "./side-calls"
import type { Safety } from "@tenure/client/link/safety"
import { SideSession } from "../side-call/side-session"
import { SideSessions } from "../side-call/side-sessions"
import { Usage } from "../usage"
import { ApiV1 } from "./api"

const NO_TOOLS = { "*": false }

export function driver({ session }: ApiV1.Client, isDisposed: () => boolean): SideSessions.Driver {
  // A call of the client while opencode exits would start the whole instance anew.
  const unlessDisposed = async (call: () => Promise<unknown>): Promise<unknown> => isDisposed() || call()
  return {
    create: async (parentID) =>
      (await session.create({ body: { parentID, title: SideSessions.TITLE }, throwOnError: true })).data.id,
    prompt: (id, text, ref) => {
      const model = ref && { providerID: ref.providerID, modelID: ref.id }
      const body = { model, variant: ref?.variant, tools: NO_TOOLS, parts: [{ type: "text" as const, text }] }
      return session.prompt({ path: { id }, body, throwOnError: true })
    },
    interrupt: (id) => unlessDisposed(() => session.abort({ path: { id } })),
    remove: (id) => unlessDisposed(() => session.delete({ path: { id } })),
  }
}

function follow(side: SideSession.Interface, { type, properties }: ApiV1.Event, answers: Set<string>): void {
  const { info, part, error, status } = properties
  if (type === "message.updated" && info?.role === "assistant") {
    answers.add(info.id)
    side.runsOn(ApiV1.nameOf(info as ApiV1.Model))
  }
  if (type === "session.error")
    side.failed([error?.data?.statusCode, error?.data?.message ?? error?.name].filter(Boolean).join(" "))
  // The service decides whether and when to try again.
  if (status?.type === "retry") side.failed(status.message ?? "the provider refused")
  if (type === "session.deleted") side.failed("it was interrupted", true)
  if (!part || !answers.has(part.messageID)) return
  if (part.type === "text") side.said(part.id, part.text ?? "")
  if (part.type === "tool") side.calledTool()
  if (part.type !== "step-finish") return
  answers.delete(part.messageID)
  side.stepEnded(Usage.read(part))
}

/** Only the request hook throws, and only to keep a second request from being sent. */
export function hooks(sides: SideSessions.Interface, { safely }: Safety.Interface): ApiV1.Hooks {
  /** The messages that are a model's answer to a side call. */
  const answers = new Set<string>()
  const sideOf = safely((messages: readonly ApiV1.Message[]) => sides.find(messages[0]?.info.sessionID))
  return {
    event: safely(({ event }) => {
      const side = sides.find(ApiV1.sessionOf(event))
      if (side) follow(side, event, answers)
    }),
    "experimental.chat.messages.transform": (_, { messages }) => sideOf(messages)?.beforeRequest(),
    "experimental.chat.system.transform": safely(({ sessionID }, { system }) => {
      if (sides.find(sessionID)) system.splice(0, system.length, SideSession.SYSTEM)
    }),
  }
}
