export * as PiSession from "./session"
import { Environment } from "@tenure/client/link/environment"
import type { Launch } from "@tenure/client/link/launch"
import { Line } from "@tenure/client/link/line"
import { Outbox } from "@tenure/client/link/outbox"
import { Plans } from "@tenure/client/link/plans"
import { Wait } from "@tenure/client/link/wait"
import { Scrub } from "@tenure/rules/scrub"
import type { Event } from "@tenure/schema/event"
import type { Plan } from "@tenure/schema/plan"
import type { Work } from "@tenure/schema/work"
import { Draft } from "../draft"
import { Loose } from "../loose"
import type { PiApi } from "./api"
import { PiCuts } from "./cuts"
import { DirectFetch } from "./direct-fetch"
import { PiMessage } from "./message"
import { PiPaths } from "./paths"
import { PiRunner } from "./runner"

/** What Tenure does at each of Pi's events, by the event's name. */
export type Handlers = Readonly<
  Record<(typeof EVENTS)[number], (event: Loose.Fields, context: PiApi.Context) => unknown>
>

export const EVENTS = [
  "before_agent_start",
  "turn_start",
  "context",
  "message_end",
  "turn_end",
  "agent_end",
  "ui_prompt_start",
  "ui_prompt_end",
  "session_compact",
  "session_tree",
  "session_shutdown",
] as const

/** For each of three steps, while the user waits for Pi to exit. */
const CLOSE_STEP_LIMIT_MS = 800
const OUTCOMES: Readonly<Record<string, Event.Of<"turn.end">["outcome"]>> = { aborted: "aborted", error: "failed" }

/** Watches one session, from its start to its shutdown. */
export function open(
  target: Launch.Target,
  pi: PiApi.Interface,
  started: PiApi.Context,
  log: (error: unknown) => void,
): Handlers {
  const line = Line.create(target, DirectFetch.fetch)
  const outbox = Outbox.create({ line, scrub: Scrub.event, onError: log })
  const plans = Plans.create(line, outbox, log)
  const runner = PiRunner.start(target, line, started, deliver)
  const { sessionManager } = started
  const session = sessionManager.getSessionId()
  const origin = { session, directory: started.cwd, pid: process.pid, settings: Environment.settings(process.env) }
  let lastEntry = sessionManager.getLeafId()
  let used = false
  let closing = false
  /** Before 1.0, Pi's events trail the agent, and the shutdown overtakes those that are left. */
  let turn: { readonly ended: Promise<void>; readonly end: () => void } | undefined
  line.open()

  function report(...drafts: readonly Draft.Info[]): void {
    used ||= drafts.length > 0
    for (const draft of drafts)
      outbox.add(Draft.complete(PiPaths.NAME, origin, { ...draft, at: draft.at ?? Date.now() }))
  }

  /** Compactions, summaries and refreshes of the cache are paid for too, and not all of them raise an event. */
  function reportEntries(): void {
    const leaf = sessionManager.getLeafId()
    for (let id: unknown = leaf; typeof id === "string" && id !== lastEntry;) {
      const entry = sessionManager.getEntry(id) ?? {}
      report(...PiMessage.ofEntry(session, entry))
      id = entry.parentId
    }
    lastEntry = leaf
  }

  const originIn = ({ model }: PiApi.Context): Event.Origin => ({
    host: PiPaths.NAME,
    ...origin,
    model: model && `${model.provider}/${model.id}`,
  })
  const ask = (context: PiApi.Context, peek: boolean): Promise<Plan.Info> => plans.next({ ...originIn(context), peek })

  /** Pi stores the message, so every later request has it in the same place. */
  const tellAgent = (content: string, triggerTurn?: boolean): void =>
    pi.sendMessage({ customType: "tenure", content, display: true }, { deliverAs: "steer", triggerTurn })

  function tellUser(notice: string): void {
    if (started.hasUI) started.ui.notify(notice, "warning")
    else console.error(notice)
  }

  async function deliver({ session: wanted, mode, text, notice }: Work.DeliveryItem): Promise<Work.Outcome> {
    if (wanted !== session) return { error: "this Pi does not hold the session" }
    tellUser(notice)
    if (mode === "interrupt") started.abort()
    if (mode !== "queue" || text === undefined) return {}
    if (!started.isIdle()) return { error: "the user started a turn first" }
    tellAgent(text, true)
    return {}
  }

  const summon = (): Promise<void> => Wait.atMost(CLOSE_STEP_LIMIT_MS, runner.summon).catch(line.doubt)

  return {
    async before_agent_start({ systemPrompt }, context) {
      let end = (): void => {}
      turn = { ended: new Promise((resolve) => (end = resolve)), end: () => end() }
      const { system } = await ask(context, true)
      return system && typeof systemPrompt === "string" ? { systemPrompt: `${systemPrompt}\n\n${system}` } : undefined
    },
    context: PiCuts.open({ home: target.home, pi, plans, log, origin: () => originIn(started) }),
    turn_start: () => report({ type: "step.start", id: Draft.freshId() }),
    message_end(event) {
      const message = Loose.fields(event.message)
      // Results wait for the step's end, so that they travel with the request for the plan that answers them.
      if (message.role !== "toolResult") report(...PiMessage.drafts(session, message))
    },
    async turn_end({ toolResults }, context) {
      const results = Loose.list(toolResults).flatMap((result) => PiMessage.drafts(session, Loose.fields(result)))
      // With no result the agent is done, and a message would set it going again.
      if (results.length === 0) return
      report(...results)
      if (closing) return
      const { fix, nudge, notice, stop } = await ask(context, false)
      if (notice) tellUser(notice)
      if (stop) context.abort()
      else if (fix || nudge) tellAgent([fix, nudge].filter(Boolean).join("\n\n"))
      if (!runner.makesSideCalls) void summon()
    },
    agent_end({ messages }) {
      const last = Loose.list(messages)
        .map(Loose.fields)
        .findLast(({ role }) => role === "assistant")
      reportEntries()
      report({ type: "turn.end", id: Draft.freshId(), outcome: OUTCOMES[String(last?.stopReason)] ?? "done" })
      turn?.end()
    },
    ui_prompt_start: () => used && report({ type: "wait.start", id: Draft.freshId() }),
    ui_prompt_end: () => used && report({ type: "wait.end", id: Draft.freshId() }),
    session_compact: reportEntries,
    session_tree({ summaryEntry }) {
      // The entries of the other branch are old ones.
      lastEntry = sessionManager.getLeafId()
      report(...PiMessage.ofEntry(session, Loose.fields(summaryEntry)))
    },
    async session_shutdown({ reason }, { hasUI }) {
      closing = true
      // First, or the work that a hand-over brings could be leased to a process that is leaving.
      await Wait.atMost(CLOSE_STEP_LIMIT_MS, () => Promise.all([runner.stop(), turn?.ended]))
      reportEntries()
      const ends = used && reason !== "reload"
      if (ends) report({ type: "end", id: Draft.freshId(), reason: hasUI ? "exit" : "run", if_live: true })
      if ((await outbox.close(CLOSE_STEP_LIMIT_MS)) && ends) await summon()
    },
  }
}
