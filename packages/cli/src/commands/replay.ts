import type { Replay } from "@tenure/sdk/replay"
import { Effect } from "effect"
import { Argument, Command } from "effect/cli"
import { Failure } from "../failure"
import { Format } from "../format"
import { Output } from "../output"
import { Table } from "../table"
import { Text } from "../text"

const COLUMNS: Table.Column<Replay.Decision>[] = [
  { title: "run", cell: ({ id }) => Text.clip(id, 70) },
  { title: "steps", cell: ({ steps }) => Format.count(steps), right: true },
  { title: "cuts", cell: ({ edits }) => Format.count(edits.length), right: true },
  { title: "facts", cell: ({ facts }) => Format.count(facts.length), right: true },
  { title: "flagged at", cell: ({ flagged_at }) => String(flagged_at ?? "-"), right: true },
  { title: "because", cell: ({ flagged_for }) => Text.clip(flagged_for ?? "", 100) },
]

function summary(runs: readonly Replay.Decision[]): string {
  const flagged = runs.filter((run) => run.flagged_at !== null).length
  const cuts = runs.reduce((sum, run) => sum + run.edits.length, 0)
  const informed = runs.filter((run) => run.facts.length > 0).length
  return `${Format.plural(runs.length, "run")}: ${Format.count(flagged)} flagged, ${Format.count(informed)} started with facts, ${Format.plural(cuts, "cut")}.`
}

export const replay = Command.make(
  "replay",
  {
    files: Argument.String("file").pipe(
      Argument.withDescription("Recorded runs, as .jsonl or .jsonl.gz"),
      Argument.atLeast(1),
    ),
    json: Output.json,
  },
  Effect.fnUntraced(function* ({ files, json }) {
    const { Replay } = yield* Effect.promise(() => import("@tenure/sdk/replay"))
    const runs = yield* Effect.mapError(Replay.files(files), ({ message }) => new Failure({ message }))
    yield* Output.print(json, runs, () =>
      runs.length === 0 ? ["These files hold no run."] : [...Table.render(runs, COLUMNS), "", summary(runs)],
    )
  }),
).pipe(Command.withDescription("Show what Tenure would have done in recorded runs. Calls no model and stores nothing."))
