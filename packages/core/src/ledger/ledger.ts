export * as Ledger from "./ledger"
import { Effect, Layer } from "effect"
import { Background } from "../effect/background"
import { Importer } from "../import/importer"
import { Auditor } from "../report/auditor"
import { Daily } from "../report/daily"
import { Reports } from "../report/reports"
import { Eraser } from "../retention/eraser"
import { Retention } from "../retention/retention"
import { Reprice } from "./reprice"

const REFRESH_EVERY_MS = 5 * 60_000
const SWEEP_EVERY_MS = 60 * 60_000

/** Reports, import and forgetting. */
export const layer = Layer.mergeAll(Reports.layer, Auditor.layer, Importer.layer, Eraser.layer, Reprice.layer).pipe(
  Layer.provideMerge(Daily.layer),
)

export const run = Effect.all(
  [
    Daily.Service.use((daily) => Background.every("Summing days", REFRESH_EVERY_MS, daily.refresh())),
    // At the start too, since a service may never run for an hour.
    Effect.andThen(
      Background.survive("Dropping old detail", Retention.sweep, undefined),
      Background.every("Dropping old detail", SWEEP_EVERY_MS, Retention.sweep),
    ),
  ],
  { concurrency: "unbounded", discard: true },
)
