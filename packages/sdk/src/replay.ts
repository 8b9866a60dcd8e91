export * as Replay from "./replay"
import type { RunFile } from "@tenure/core/replay/run-file"
import { ReplayFiles } from "@tenure/core/replay/replay-files"
import type { Run } from "@tenure/schema/run"
import { type Effect, Stream } from "effect"

export type Decision = Run.Decision

/** What Tenure would have done in each recorded run. It needs no service and no store. */
export const files = (paths: readonly string[]): Effect.Effect<Decision[], RunFile.ReadError> =>
  Stream.runCollect(ReplayFiles.decide(paths))
