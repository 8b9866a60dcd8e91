export * as Command from "./command"
import type { Feature } from "../feature"
import { Summary } from "./summary"

const NAME = "tenure"
const DESCRIPTION = "Show Tenure's status and this project's facts"
/** The user sees a message's description, and the model only its text. */
const FOR_THE_MODEL = "(The user looked at Tenure's status. It needs no answer.)"
/** 1.x sends every command to the model. */
const TEMPLATE_V1 = "The user asked for Tenure's status, and can see it. Use no tool, and answer only: OK"

/** `/tenure` */
export const feature: Feature.Create = (shim) => {
  const { host, safely } = shim
  if (host.line === "2.x") {
    const { command, session } = host.context
    const execute = safely(async ({ sessionID }: { readonly sessionID: string }) => {
      const description = await Summary.of(shim, sessionID)
      await session.synthetic({ sessionID, text: FOR_THE_MODEL, description, resume: false })
    })
    return {
      setup: () => command.transform((commands) => commands.add({ name: NAME, description: DESCRIPTION, execute })),
    }
  }
  let isOwn = false
  return {
    hooksV1: {
      config(config) {
        isOwn = (config.command?.[NAME]?.template ?? TEMPLATE_V1) === TEMPLATE_V1
        if (isOwn) config.command = { ...config.command, [NAME]: { template: TEMPLATE_V1, description: DESCRIPTION } }
      },
      async "command.execute.before"({ command, sessionID }, { parts }) {
        if (command !== NAME || !isOwn) return
        const summary = await Summary.of(shim, sessionID)
        parts.splice(
          0,
          parts.length,
          { type: "text", text: summary },
          { type: "text", text: TEMPLATE_V1, synthetic: true },
        )
      },
    },
  }
}
