export * as SpoolDrain from "./spool-drain"
import { rmSync } from "node:fs"
import { Spool } from "@tenure/client/link/spool"
import { Journal } from "@tenure/core/journal/journal"
import { Redact } from "@tenure/rules/redact"
import { Event } from "@tenure/schema/event"
import { Process } from "@tenure/server/process"
import { Effect, Layer, Result, Schema, Semaphore } from "effect"

const decode = Schema.decodeUnknownResult(Schema.fromJsonString(Event.Info))

/** A file is removed only once its events are stored; after a crash in between they are exact retries. */
export const layer = (home: string): Layer.Layer<Process.Spooled, never, Journal.Service> =>
  Layer.effect(
    Process.Spooled,
    Effect.gen(function* () {
      const journal = yield* Journal.Service
      const turn = yield* Semaphore.make(1)
      const setAside = (line: string, reason: string): void =>
        Spool.setAside(home, Redact.text(line), Redact.text(reason).slice(0, 500))

      const admitAlone = (event: Event.Info) =>
        Effect.catchTag(journal.admit([event]), "Core.Conflict", ({ message }) =>
          Effect.sync(() => setAside(JSON.stringify(event), message)),
        )

      const drainFile = Effect.fnUntraced(function* (file: string) {
        const text = new TextDecoder().decode(yield* Effect.promise(() => Bun.file(file).bytes()))
        const lines = text.split("\n").filter((line) => line.trim() !== "")
        const read = lines.map((line) => ({ line, result: decode(line) }))
        const events = read.flatMap(({ result }) => (Result.isSuccess(result) ? [result.success] : []))
        yield* Effect.catchTag(journal.admit(events), "Core.Conflict", () => Effect.forEach(events, admitAlone))
        for (const { line, result } of read) if (Result.isFailure(result)) setAside(line, result.failure.message)
        rmSync(file, { force: true })
      })

      const drain = turn.withPermit(
        Effect.suspend(() => Effect.forEach(Spool.files(home), drainFile, { discard: true })),
      )
      return { drain }
    }),
  )
