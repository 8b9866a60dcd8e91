export * as Output from "./output"
import { Effect } from "effect"
import { Flag } from "effect/cli"
import { Text } from "./text"

export const json = Flag.Boolean("json").pipe(Flag.withDefault(false), Flag.withDescription("Print one JSON value"))

/** Waits until the text is out, so that a pipe gets all of it. A reader that has gone, like `head`, is no error. */
export const write = (text: string): Effect.Effect<void> =>
  Effect.ignore(Effect.tryPromise(() => Bun.write(Bun.stdout, text)))

/** Prints for a person. Whatever users or tools wrote cannot act on the terminal. */
export const lines = (...text: readonly string[]): Effect.Effect<void> => write(`${Text.inertLines(text.join("\n"))}\n`)

export const print = <A>(asJson: boolean, value: A, render: (value: A) => readonly string[]): Effect.Effect<void> =>
  asJson ? write(`${Text.inertJson(JSON.stringify(value, null, 2))}\n`) : lines(render(value).join("\n"))
