export * as Core from "./core"
import { Effect, Layer } from "effect"
import { ContextLayer } from "./context/layer"
import { Deliveries } from "./delivery/deliveries"
import { Routes } from "./delivery/routes"
import { Background } from "./effect/background"
import { Facts } from "./facts/facts"
import { Budget } from "./guard/budget"
import { Flags } from "./guard/flags"
import { Guard } from "./guard/guard"
import { Handovers } from "./handover/handovers"
import { Timer } from "./handover/timer"
import { Jobs } from "./job/jobs"
import { Journal } from "./journal/journal"
import { Ledger } from "./ledger/ledger"
import { Planner } from "./plan/planner"
import { Projects } from "./project/projects"
import { Tombstones } from "./retention/tombstones"
import { Members } from "./session/members"
import { Sessions } from "./session/sessions"
import { Settings } from "./setting/settings"
import { Calls } from "./side-call/calls"
import { Sender } from "./side-call/sender"
import { SideCalls } from "./side-call/side-calls"
import { Overview } from "./status/overview"
import { Intake } from "./team/intake"
import { Tokens } from "./team/tokens"
import { Upkeep } from "./team/upkeep"
import { Dispatch } from "./work/dispatch"

const EXPIRE_EVERY_MS = 2000

// In both lists a layer may use those below it.
const foundation = Layer.mergeAll(Planner.layer, Overview.layer, SideCalls.layer, Sender.layer).pipe(
  Layer.provideMerge(Layer.mergeAll(Journal.layer, Timer.layer, Sessions.layer, Calls.layer)),
  Layer.provideMerge(Layer.mergeAll(Handovers.layer, Tombstones.layer)),
  Layer.provideMerge(Layer.mergeAll(Members.layer, Projects.layer, Jobs.layer, Dispatch.layer)),
  Layer.provideMerge(Settings.layer),
)

const guard = Layer.mergeAll(Guard.layer, Budget.layer, Routes.layer).pipe(
  Layer.provideMerge(Layer.mergeAll(Flags.layer, Deliveries.layer)),
)

/** Every service, given a store and a `Machine`. Nothing runs by itself until `run` does. */
export const layer = Layer.empty.pipe(
  // Features.
  Layer.provideMerge(Layer.mergeAll(Intake.layer, Tokens.layer)),
  Layer.provideMerge(Facts.layer),
  Layer.provideMerge(guard),
  Layer.provideMerge(Ledger.layer),
  Layer.provideMerge(ContextLayer.layer),
  Layer.provideMerge(foundation),
)

/** The work that the clock drives. */
export const run = Effect.all(
  [
    Timer.Service.use((timer) => timer.run),
    Jobs.Service.use((jobs) => jobs.run),
    Ledger.run,
    Upkeep.run,
    Sender.Service.use((sender) => Background.every("Expiring side calls", EXPIRE_EVERY_MS, sender.expire)),
  ],
  { concurrency: "unbounded", discard: true },
)
