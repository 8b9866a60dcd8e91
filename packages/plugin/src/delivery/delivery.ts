export * as Delivery from "./delivery"
import type { Feature } from "../feature"
import type { ModelRequest } from "../model-request"
import { Controls } from "./controls"

const MAX_CALL_ID_CHARS = 200

const nameOf = ({ call }: ModelRequest.Result, count: number): string => `${count}:${call.slice(0, MAX_CALL_ID_CHARS)}`

/** Names each result for good. Some providers give every call the same ID, so it is counted too. */
function byPlace(request: ModelRequest.Info): Map<string, ModelRequest.Result> {
  const counts = new Map<string, number>()
  return new Map(
    request.results().map((result) => {
      const count = (counts.get(result.call) ?? 0) + 1
      counts.set(result.call, count)
      return [nameOf(result, count), result]
    }),
  )
}

/** A nudge follows one tool result in every request from then on, so each request still starts with the one before. */
export const feature: Feature.Create = ({ host, find, safely }) => {
  const controls = host.line === "2.x" ? Controls.current(host.context) : Controls.v1(host.client)
  return {
    setup: controls.setup,
    ask(request) {
      controls.observe?.(request)
      const results = request.results()
      const last = results.at(-1)
      return last
        ? { last_call: nameOf(last, results.filter(({ call }) => call === last.call).length) }
        : { peek: true }
    },
    edit(request, { appended }) {
      if (!appended) return
      const results = byPlace(request)
      for (const { call, text } of appended) results.get(call)?.append(`\n\n${text}`)
    },
    work: {
      async delivery({ session: id, mode, text, notice }) {
        const session = find(id)
        if (!session) return { error: "this opencode does not hold the session" }
        // Not waited for: an interrupt must beat the agent's next request.
        void safely(controls.tell)(session, notice)
        if (mode === "interrupt" && session.inTurn) await controls.interrupt(session)
        if (mode !== "queue" || text === undefined) return {}
        if (session.inTurn) return { error: "the user started a turn first" }
        await controls.startTurn(session, text)
        return {}
      },
    },
  }
}
