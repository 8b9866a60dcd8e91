export * as SideSession from "./side-session"
import type { Work } from "@tenure/schema/work"
import type { Usage } from "../usage"

export const SYSTEM = "Answer the request in text. You have no tools."

/**
 * A side call runs as a throw-away session of one step, since that is the one route on which opencode gives usage
 * and cost for every provider. This follows such a session to its outcome.
 */
export interface Interface {
  readonly outcome: Promise<Work.Outcome>
  /** Before each model request. It rejects for any but the first, which keeps opencode from sending it. */
  readonly beforeRequest: () => Promise<void>
  readonly runsOn: (model: string) => void
  /** `key` names a piece of the answer; its latest text wins. */
  readonly said: (key: string, text: string) => void
  readonly calledTool: () => void
  readonly stepEnded: (usage: Usage.Info) => void
  readonly failed: (error: string, uncertain?: boolean) => void
}

export function create(): Interface {
  const { promise: outcome, resolve: settle } = Promise.withResolvers<Work.Outcome>()
  const pieces = new Map<string, string>()
  let model: string | undefined
  let requests = 0
  let calledTool = false
  return {
    outcome,
    async beforeRequest() {
      if (requests++ > 0) throw new Error("A side call of Tenure's makes one request.")
    },
    runsOn(name) {
      model = name
    },
    said: (key, text) => void pieces.set(key, text),
    calledTool() {
      calledTool = true
    },
    stepEnded(usage) {
      const answer = calledTool ? { error: "it answered with a tool call" } : { text: [...pieces.values()].join("") }
      // Some providers report no usage, and then the service estimates it.
      const counted = Object.values(usage.tokens).some(Boolean)
      settle({ ...answer, model, ...(counted ? usage : { uncertain: calledTool }) })
    },
    // Once an answer has begun, the provider may bill for it.
    failed: (error, uncertain = pieces.size > 0) => settle({ error, uncertain }),
  }
}
