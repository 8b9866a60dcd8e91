export * as Reporter from "./reporter"
import { randomUUID } from "node:crypto"
import { Environment } from "@tenure/client/link/environment"
import type { Outbox } from "@tenure/client/link/outbox"
import type { Event } from "@tenure/schema/event"
import type { EndReason } from "@tenure/schema/handover-event"
import { Sessions } from "./sessions"

export const HOST = "opencode"

type Own<Info> = Info extends unknown ? Omit<Info, keyof Event.Origin | "id"> & { readonly model?: string } : never

/** An event without the fields that its session gives it. */
export type Draft = Own<Event.Info>
export type CallResult = Pick<Event.Of<"tool.end">, "output" | "exit" | "error">

/** Turns what happens in a session into events. Nothing here waits. */
export interface Interface {
  readonly origin: (session: Sessions.Info) => Event.Origin
  readonly report: (session: Sessions.Info, draft: Draft) => void
  readonly callStarted: (session: Sessions.Info, call: string, tool: string, input: unknown) => void
  /** opencode may tell of one end twice, or of one without a start: only the end of a running call counts. */
  readonly callEnded: (session: Sessions.Info, call: string, result: CallResult) => void
  readonly turnEnded: (session: Sessions.Info, outcome: Event.Of<"turn.end">["outcome"], at?: number) => void
  readonly sessionEnded: (session: Sessions.Info, reason: EndReason) => void
}

export function create(outbox: Outbox.Interface): Interface {
  const settings = Environment.settings(process.env)
  const { pid } = process
  // Some providers give every call the same ID, so none of opencode's will do for an event's.
  const prefix = randomUUID()
  let serial = 0

  const origin: Interface["origin"] = ({ id, directory, parent, model }) => {
    return { host: HOST, session: id, directory, parent, model, settings, pid }
  }

  const report: Interface["report"] = (session, draft) => {
    if (draft.type === "prompt" || draft.type === "step.start") session.inTurn = true
    outbox.add({ ...origin(session), ...draft, id: `${prefix}-${serial++}`, at: draft.at ?? Date.now() })
  }

  return {
    origin,
    report,
    callStarted(session, call, tool, input) {
      session.calls.set(call, tool)
      report(session, { type: "tool.start", call, tool, input: (input ?? {}) as Event.Of<"tool.start">["input"] })
    },
    callEnded(session, call, result) {
      if (session.calls.delete(call)) report(session, { type: "tool.end", call, ...result })
    },
    turnEnded(session, outcome, at) {
      if (!session.inTurn) return
      session.inTurn = false
      report(session, { type: "turn.end", outcome, at })
    },
    sessionEnded(session, reason) {
      // A child's stretch ends with its parent's.
      if (session.parent === undefined) report(session, { type: "end", reason, if_live: reason !== "deleted" })
      Sessions.forget(session.id)
    },
  }
}

export const exitOf = (metadata: { readonly exit?: unknown } | undefined): number | undefined =>
  Number.isInteger(metadata?.exit) ? (metadata?.exit as number) : undefined
