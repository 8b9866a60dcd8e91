export * as Plans from "./plans"
import type { Context } from "@tenure/schema/context"
import type { Event } from "@tenure/schema/event"
import type { Plan } from "@tenure/schema/plan"
import type { Client } from "../generated/client"
import type { Line } from "./line"
import type { Outbox } from "./outbox"
import { PlanStore } from "./plan-store"
import { Wait } from "./wait"

type Question<T> = (client: Client, signal: AbortSignal) => Promise<T>

/** What an agent waits for. */
export interface Interface {
  /** The service's plan or, past a short deadline, the last one. `shape` runs first. It never rejects. */
  readonly next: (request: Plan.Request, shape?: () => Promise<void>) => Promise<Plan.Info>
  /** New cuts, or nothing past the deadline. Asked from `shape`, they share the plan's one round trip. It never rejects. */
  readonly cuts: (origin: Event.Origin, question: Context.Question) => Promise<Context.Answer | undefined>
  /** Any other question that the agent waits for, under the same deadline as a plan. It never rejects. */
  readonly quickly: <T>(question: Question<T>) => Promise<T | undefined>
  /** The last plan, without asking. */
  readonly last: (request: PlanStore.Key) => Plan.Info
}

export const DEADLINE_MS = 250
/** A session's first plan fixes its system text, so it is worth waiting for a service that is just starting. */
export const FIRST_DEADLINE_MS = 1500
const START_POLL_MS = 10
/** After this many misses in a row the service counts as stuck, and the agent stops waiting for it for a while. */
const MAX_MISSES = 3
const STUCK_PAUSE_MS = 30_000

export function create(line: Line.Interface, outbox: Outbox.Interface, onError: (error: unknown) => void): Interface {
  const store = PlanStore.create(line.home, onError)
  // For machines so slow, or tests so loaded, that the usual deadline is always missed.
  const leastMs = Number(process.env.TENURE_PLAN_DEADLINE_MS) || 0
  /** By session, the requests for a plan that a question about cuts can still join. */
  const boarding = new Map<string, (context: Context.Question) => Promise<Plan.Info>>()
  let misses = 0
  let stuck: { readonly until: number; readonly pid: number | undefined } | undefined

  async function started(signal: AbortSignal): Promise<Client | undefined> {
    // The first start may have been held back by an earlier one that failed.
    while (!line.open() && !signal.aborted) await Wait.sleep(START_POLL_MS)
    return line.peek()
  }

  async function ask<T>(question: Question<T>, first: boolean): Promise<T | undefined> {
    const running = line.open()
    if (!running && !first) return undefined
    if (stuck && Date.now() < stuck.until && stuck.pid === line.pid()) return undefined
    // A service that runs and has just missed a deadline is not waited for at length again.
    const patient = first && (!running || misses === 0)
    const answer = await Wait.atMost(Math.max(leastMs, patient ? FIRST_DEADLINE_MS : DEADLINE_MS), async (signal) => {
      const client = running ?? (await started(signal))
      return client && question(client, signal)
    })
    misses = answer ? 0 : misses + 1
    stuck = misses >= MAX_MISSES ? { until: Date.now() + STUCK_PAUSE_MS, pid: line.pid() } : undefined
    return answer
  }

  /** Storing events takes longer than making a plan, so the agent waits for that only when the plan depends on them. */
  async function fetchPlan(request: Plan.Request, client: Client, signal: AbortSignal): Promise<Plan.Info> {
    const held = outbox.held()
    const withEvents = (asked: Plan.Request): Promise<Plan.Info> =>
      outbox.carry(client, signal, (events) => client.plan.next({ ...asked, events }, { signal }))
    if (request.last_call === undefined || !outbox.isCaughtUp(client) || held.includes("prompt"))
      return withEvents(request)
    const plan = await client.plan.next({ ...request, behind: held.length > 0 }, { signal })
    return plan.needs_events
      ? { ...(await withEvents({ ...request, context: undefined })), context: plan.context }
      : plan
  }

  function missed(): undefined {
    line.doubt()
  }

  async function obtain(request: Plan.Request): Promise<Plan.Info> {
    const first = !store.has(request) || (request.context !== undefined && !request.context.token)
    return store.keep(request, await ask((client, signal) => fetchPlan(request, client, signal), first).catch(missed))
  }

  return {
    last: store.recall,
    quickly: (question) => ask(question, false).catch(missed),
    async next(request, shape) {
      let plan: Promise<Plan.Info> | undefined
      boarding.set(request.session, (context) => (plan = obtain({ ...request, context })))
      await shape?.()
      boarding.delete(request.session)
      return plan ?? obtain(request)
    },
    async cuts(origin, question) {
      const board = boarding.get(origin.session)
      boarding.delete(origin.session)
      if (board) return (await board(question)).context
      return ask(
        (client, signal) => client.context.next({ ...origin, ...question }, { signal }),
        !question.token,
      ).catch(missed)
    },
  }
}
