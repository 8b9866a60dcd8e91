import { Effect } from "effect"
import { Command } from "effect/cli"
import { attempt } from "../failure"
import { Output } from "../output"

export const demo = Command.make(
  "demo",
  { json: Output.json },
  Effect.fnUntraced(function* ({ json }) {
    const [{ Demo }, { Rehearsal }] = yield* Effect.promise(() =>
      Promise.all([import("../demo"), import("../rehearsal")]),
    )
    const say = (...text: readonly string[]): Promise<void> =>
      Effect.runPromise(json ? Effect.void : Output.lines(...text))
    const result = yield* Effect.acquireUseRelease(
      Effect.sync(Rehearsal.create),
      (rehearsal) => attempt(() => Demo.play(rehearsal, say)),
      (rehearsal) => Effect.promise(() => rehearsal[Symbol.asyncDispose]()),
    )
    if (json) yield* Output.print(true, result, () => [])
  }),
).pipe(Command.withDescription("Watch Tenure work in real opencode, on a scripted model and in a throw-away HOME."))
