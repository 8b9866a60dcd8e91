export * as Plans from "./plans"
import type { Plan } from "@tenure/schema/plan"
import type { Client } from "../generated/client"
import type { Line } from "./line"
import type { Outbox } from "./outbox"
import { PlanStore } from "./plan-store"
import { Wait } from "./wait"

type Question<T> = (client: Client, signal: AbortSignal) => Promise<T>

/** What an agent waits for. */
export interface Interface {
  /** The service's plan or, past a short deadline, the last one. It never rejects. */
  readonly next: (request: Plan.Request) => Promise<Plan.Info>
  /** Any other question that the agent waits for, under the same deadline as a plan or a session's `first`. It never rejects. */
  readonly quickly: <T>(question: Question<T>, first?: boolean) => Promise<T | undefined>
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
    const answer = await Wait.atMost(Math.max(leastMs, first ? FIRST_DEADLINE_MS : DEADLINE_MS), async (signal) => {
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
    if (request.last_call !== undefined && outbox.isCaughtUp(client) && !held.includes("prompt")) {
      const plan = await client.plan.next({ ...request, behind: held.length > 0 }, { signal })
      if (!plan.needs_events) return plan
    }
    return outbox.carry(client, signal, (events) => client.plan.next({ ...request, events }, { signal }))
  }

  function missed(): undefined {
    line.doubt()
  }

  return {
    last: store.recall,
    quickly: (question, first = false) => ask(question, first).catch(missed),
    async next(request) {
      const plan = await ask((client, signal) => fetchPlan(request, client, signal), !store.has(request)).catch(missed)
      return store.keep(request, plan)
    },
  }
}
