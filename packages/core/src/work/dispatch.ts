export * as Dispatch from "./dispatch"
import type { Work } from "@tenure/schema/work"
import { Clock, Context, Effect, Layer } from "effect"
import { Signal } from "../effect/signal"
import { Errors } from "../errors"
import { Machine } from "../machine"
import type { Member } from "../session/member"
import { Caller } from "../team/caller"

/** Work can also become due by the clock, which raises no signal. */
const RECHECK_MS = 5000
/** A runner is away for a moment between two claims. */
const PRESENCE_MS = 2000

/** A claim, and whose token made it. */
export type Runner = Work.Claim & { readonly owner?: string | null }

/** One kind of work that only a host can do. */
export interface Source {
  readonly kind: Work.Item["kind"]
  /** Leases what this runner may do now; see `serves`. */
  readonly claim: (claim: Work.Claim) => Effect.Effect<readonly Work.Item[], Errors.Store>
  /** May be called again with the same result. */
  readonly finish: (result: Work.Result) => Effect.Effect<void, Errors.NotFound | Errors.Store>
  /** Whether work for this runner may come soon. */
  readonly expected?: (claim: Work.Claim) => Effect.Effect<boolean, Errors.Store>
}

/** How the service reaches a host: its runners hold a request open, and claim work. */
export interface Interface {
  readonly source: (source: Source) => void
  /** Tells waiting runners to look again. Call it once the work is committed. */
  readonly notify: Effect.Effect<void>
  readonly claim: (claim: Work.Claim) => Effect.Effect<Work.Claimed, Errors.Store>
  readonly finish: (result: Work.Result) => Effect.Effect<void, Errors.NotFound | Errors.Store>
  /** A session's work goes to its own process while that lives, then to its owner's host in the same directory. */
  readonly serves: (runner: Runner, member: Member.Info) => boolean
  /** Whether a runner that would take this kind of work for the session is there now. */
  readonly reaches: (member: Member.Info, kind: string) => Effect.Effect<boolean>
  /** Whether such work is there or may come soon, with no runner to take it. */
  readonly wants: (member: Member.Info, kind: string) => Effect.Effect<boolean, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Dispatch") {}

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const machine = yield* Machine.Service
    const sources: Source[] = []
    const changed = Signal.make()
    /** Each claim that waits or just ended, with the time until which its runner counts as present. */
    const runners = new Map<Work.Claim, number>()

    const serves: Interface["serves"] = (runner, member) => {
      if (runner.host !== member.host || runner.directory !== member.directory) return false
      const pid = Machine.pidOf(machine, member)
      const free = runner.pid === undefined || pid === null || pid === runner.pid || !machine.isAlive(pid)
      return free && Caller.nameOf(runner) === Caller.nameOf(member)
    }

    const sourcesFor = ({ kinds }: Work.Claim): Source[] => sources.filter((source) => kinds.includes(source.kind))
    const expects = (claim: Work.Claim) =>
      Effect.map(
        Effect.forEach(sourcesFor(claim), (source) => source.expected?.(claim) ?? Effect.succeed(false)),
        (answers) => answers.includes(true),
      )

    const wait = Effect.fnUntraced(function* (claim: Work.Claim) {
      const wanted = sourcesFor(claim)
      const until = (yield* Clock.currentTimeMillis) + claim.wait_ms
      while (true) {
        const pause = changed.listen()
        const work = (yield* Effect.forEach(wanted, (source) => source.claim(claim))).flat()
        const left = until - (yield* Clock.currentTimeMillis)
        if (work.length === 0 && left > 0) {
          yield* pause(Math.min(left, RECHECK_MS))
          continue
        }
        return { work, expected: yield* expects(claim) }
      }
    })

    const claim: Interface["claim"] = Effect.fn("Dispatch.claim")(function* (asked) {
      const claim: Runner = { ...asked, owner: (yield* Caller.Current).owner }
      if (claim.wait_ms === 0) return yield* wait(claim)
      const now = yield* Clock.currentTimeMillis
      for (const [runner, until] of runners) if (until < now) runners.delete(runner)
      runners.set(claim, Infinity)
      const claimed = yield* Effect.ensuring(
        wait(claim),
        Effect.sync(() => runners.delete(claim)),
      )
      runners.set(claim, (yield* Clock.currentTimeMillis) + PRESENCE_MS)
      return claimed
    })

    const reaches: Interface["reaches"] = (member, kind) =>
      Effect.map(Clock.currentTimeMillis, (now) =>
        [...runners].some(([claim, until]) => until >= now && claim.kinds.includes(kind) && serves(claim, member)),
      )

    const wants: Interface["wants"] = Effect.fnUntraced(function* (member, kind) {
      const claim = { host: member.host, directory: member.directory, kinds: [kind], wait_ms: 0 }
      return (yield* expects(claim)) && !(yield* reaches(member, kind))
    })

    return Service.of({
      source: (source) => void sources.push(source),
      notify: changed.notify,
      claim,
      serves,
      finish: (result) =>
        sources.find((source) => source.kind === result.kind)?.finish(result) ??
        Effect.fail(new Errors.NotFound({ message: `There is no work of the kind "${result.kind}".` })),
      reaches,
      wants,
    })
  }),
)
