export * as SideCalls from "./side-calls"
import { ModelName } from "../model-name"
import { SideSession } from "../side-call/side-session"
import { SideSessions } from "../side-call/side-sessions"
import { Usage } from "../usage"
import type { Api } from "./api"

export function driver({ session }: Api.Context): SideSessions.Driver {
  return {
    async create(parent, model) {
      const permissions = [{ action: "*", resource: "*", effect: "deny" as const }]
      // The session that the call is about may have been deleted since.
      const parentID = (await session.get({ sessionID: parent }).catch(() => undefined))?.id
      return (await session.create({ parentID, title: SideSessions.TITLE, model, permissions })).id
    },
    prompt: (sessionID, text) => session.prompt({ sessionID, text }).then(() => session.wait({ sessionID })),
    interrupt: (sessionID) => session.interrupt({ sessionID }),
    remove: (sessionID) => session.remove({ sessionID }),
  }
}

export async function strip(side: SideSession.Interface, request: Api.Request): Promise<void> {
  await side.beforeRequest()
  side.runsOn(ModelName.format(request.model))
  request.system = [{ type: "text", text: SideSession.SYSTEM }]
  request.tools = {}
}

export function follow(side: SideSession.Interface, { type, data }: Api.Event): void {
  switch (type) {
    case "session.text.ended":
      return side.said(String(data.ordinal), data.text ?? "")
    case "session.tool.input.started":
      return side.calledTool()
    case "session.step.ended":
      return side.stepEnded(Usage.read(data))
    case "session.execution.failed":
      return side.failed([data.error?.status, data.error?.message].filter(Boolean).join(" "))
    case "session.execution.interrupted":
    case "session.deleted":
      return side.failed("it was interrupted", true)
  }
}
