import { Data, Effect } from "effect"

/** Ends a command with its message on standard error, and exit code 1. */
export class Failure extends Data.TaggedError("Cli.Failure")<{ readonly message: string }> {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const attempt = <A>(work: (signal: AbortSignal) => Promise<A>): Effect.Effect<A, Failure> =>
  Effect.tryPromise({ try: work, catch: (error) => new Failure({ message: messageOf(error) }) })
