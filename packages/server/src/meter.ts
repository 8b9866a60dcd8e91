export * as Meter from "./meter"
import type { Status } from "@tenure/schema/status"
import { Effect, Exit, Metric } from "effect"
import { PrometheusMetrics } from "effect/observability"

const seconds = Metric.histogram("tenure_request_seconds", {
  description: "How long the API took to answer",
  boundaries: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10],
})
const failures = Metric.counter("tenure_request_failures_total", {
  description: "Requests that were refused or failed",
  incremental: true,
})

export const eventsStored = Metric.counter("tenure_events_stored_total", {
  description: "Events that this process stored",
  incremental: true,
})

const gauge = (name: string, description: string, read: (status: Status.Info) => number) => ({
  metric: Metric.gauge(name, { description }),
  read,
})
const gauges = [
  gauge("tenure_live_sessions", "Sessions that wait for their hand-over", (status) => status.live_count),
  gauge(
    "tenure_agent_cost_today_usd",
    "What agents' requests with a known price cost today",
    ({ today }) => today.cost,
  ),
  gauge("tenure_side_calls_today", "Side calls made today", ({ today }) => today.side_calls),
  gauge("tenure_side_call_cost_today_usd", "What side calls cost today", ({ today }) => today.side_call_cost),
  gauge("tenure_problems", "Problems that `tenure doctor` would list", (status) => status.problems.length),
  gauge(
    "process_cpu_seconds_total",
    "Processor time used",
    () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
  ),
  gauge("process_resident_memory_bytes", "Resident memory", () => process.memoryUsage.rss()),
]

const byEndpoint = new Map<string, { readonly seconds: typeof seconds; readonly failures: typeof failures }>()

/** Times a request, and counts it if it fails. */
export function measure<A, E, R>(endpoint: string, request: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
  const meters = byEndpoint.get(endpoint) ?? {
    seconds: Metric.withAttributes(seconds, { endpoint }),
    failures: Metric.withAttributes(failures, { endpoint }),
  }
  byEndpoint.set(endpoint, meters)
  const began = performance.now()
  return Effect.onExit(request, (exit) =>
    Exit.hasFails(exit)
      ? Metric.update(meters.failures, 1)
      : Metric.update(meters.seconds, (performance.now() - began) / 1000),
  )
}

/** All metrics in Prometheus's text format. */
export const render = (status: Status.Info): Effect.Effect<string> =>
  Effect.andThen(
    Effect.forEach(gauges, ({ metric, read }) => Metric.update(metric, read(status))),
    PrometheusMetrics.format(),
  )
