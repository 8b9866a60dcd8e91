export * as ReplayFiles from "./replay-files"
import type { Run } from "@tenure/schema/run"
import { Effect, Stream } from "effect"
import { ReplayEdits } from "../context/replay-edits"
import { FactsReplay } from "../facts/replay-part"
import { Gate } from "../guard/gate"
import { Replay } from "./replay"
import { RunFile } from "./run-file"

/** The parts of one replay, made anew each time since they remember the runs they have seen. */
const makeParts: Effect.Effect<Replay.Parts> = Effect.gen(function* () {
  return { guard: Gate.replay, facts: FactsReplay.make(), edits: ReplayEdits.make() }
})

/** What Tenure would have done in each run of these files, in order. */
export function decide(files: ReadonlyArray<string>): Stream.Stream<Run.Decision, RunFile.ReadError> {
  const runs = Stream.flatMap(Stream.fromIterable(files), RunFile.read)
  return Stream.unwrap(Effect.map(makeParts, (parts) => Stream.map(runs, (run) => Replay.decide(parts, run))))
}
