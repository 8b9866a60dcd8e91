export * as RunFile from "./run-file"
import { Run } from "@tenure/schema/run"
import { Effect, Schema, Stream } from "effect"

/** A run is held in memory whole. The longest real ones are a few megabytes. */
export const MAX_LINE_CHARS = 100_000_000

export class ReadError extends Schema.TaggedError<ReadError>()("RunFile.ReadError", { message: Schema.String }) {}

const decodeRun = Schema.decodeUnknownEffect(Schema.fromJsonString(Run.Info))

/** The runs of a `.jsonl` or `.jsonl.gz` file, one at a time. */
export function read(file: string): Stream.Stream<Run.Info, ReadError> {
  return Stream.suspend(() =>
    Stream.fromAsyncIterable(
      bytes(file),
      (cause) => new ReadError({ message: `Cannot read ${file}: ${explain(cause)}` }),
    ),
  ).pipe(
    Stream.decodeText(),
    refuseLongLines(file),
    Stream.splitLines,
    Stream.zipWithIndex,
    Stream.filter(([line]) => line.trim() !== ""),
    Stream.mapEffect(([line, index]) =>
      Effect.mapError(
        decodeRun(line),
        (error) => new ReadError({ message: `${file}, line ${index + 1}, is not a recorded run: ${explain(error)}` }),
      ),
    ),
  )
}

async function* bytes(file: string): AsyncGenerator<Uint8Array> {
  const stored = Bun.file(file).stream()
  yield* file.toLowerCase().endsWith(".gz") ? stored.pipeThrough(new DecompressionStream("gzip")) : stored
}

function refuseLongLines(file: string): (text: Stream.Stream<string, ReadError>) => Stream.Stream<string, ReadError> {
  return Stream.mapAccumEffect(
    () => 0,
    (open: number, chunk: string) => {
      const newline = chunk.lastIndexOf("\n")
      const chars = newline < 0 ? open + chunk.length : chunk.length - newline
      return chars > MAX_LINE_CHARS
        ? Effect.fail(new ReadError({ message: `${file} has a line of over ${MAX_LINE_CHARS} characters` }))
        : Effect.succeed([chars, [chunk]] as const)
    },
  )
}

function explain(cause: unknown): string {
  return (cause instanceof Error ? cause.message : String(cause)).replaceAll(/\s+/g, " ").slice(0, 300)
}
