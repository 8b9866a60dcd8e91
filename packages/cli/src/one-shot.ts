export * as OneShot from "./one-shot"
import type { Adapter } from "@tenure/hosts/adapter"
import { Effect, Schedule } from "effect"
import { attempt, type Failure } from "./failure"
import { Service } from "./service"

export interface Round {
  readonly ran: number
  /** More work may come soon. */
  readonly expected: boolean
}

/** Claims a host's waiting side calls and makes them by its own command, in this process's environment. */
export const round = Effect.fnUntraced(function* (
  host: Adapter.Interface,
  claim: { readonly directory: string; readonly wait_ms: number; readonly only?: string },
): Effect.fn.Return<Round, Failure> {
  const { work, expected } = yield* Service.ask((client) =>
    client.work.claim({ ...claim, host: host.name, kinds: ["side_call"] }),
  )
  const calls = work.filter((item) => item.kind === "side_call")
  const run = Effect.fnUntraced(function* (call: (typeof calls)[number]) {
    const outcome = yield* Effect.catch(
      attempt(() => host.oneShot(call, claim.directory, process.env)),
      ({ message }) => Effect.succeed({ error: message, uncertain: true }),
    )
    // The answer is paid for, so a service that restarts meanwhile gets it too.
    const report = Service.ask((client) => client.work.finish({ kind: call.kind, id: call.id, ...outcome }))
    yield* Effect.retry(report, { times: 3, schedule: Schedule.spaced("1 second") })
  })
  yield* Effect.forEach(calls, run, { concurrency: "unbounded" })
  return { ran: calls.length, expected }
})
