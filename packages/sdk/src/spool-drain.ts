export * as SpoolDrain from "./spool-drain"
import { rmSync } from "node:fs"
import { Spool } from "@tenure/client/link/spool"
import { Journal } from "@tenure/core/journal/journal"
import { Watch } from "@tenure/hosts/hook/watch"
import { Hosts } from "@tenure/hosts/hosts"
import { Redact } from "@tenure/rules/redact"
import { Event } from "@tenure/schema/event"
import { Process } from "@tenure/server/process"
import { Effect, Layer, Result, Schema, Semaphore } from "effect"
import { Watcher } from "./hook/watcher"

const decode = Schema.decodeUnknownResult(Schema.fromJsonString(Event.Info))

/** A file is removed only once its events are stored; after a crash in between they are exact retries. */
export const layer = (home: string): Layer.Layer<Process.Spooled, never, Journal.Service | Watcher.Service> =>
  Layer.effect(
    Process.Spooled,
    Effect.gen(function* () {
      const journal = yield* Journal.Service
      const watcher = yield* Watcher.Service
      const turn = yield* Semaphore.make(1)
      const setAside = (line: string, reason: string): void =>
        Spool.setAside(home, Redact.text(line), Redact.text(reason).slice(0, 500))

      const admitAlone = (event: Event.Info) =>
        Effect.catchTag(journal.admit([event]), "Core.Conflict", ({ message }) =>
          Effect.sync(() => setAside(JSON.stringify(event), message)),
        )

      /** A hook's file is about one session, whose transcript tells the same more fully, and so goes first. */
      const admit = (events: readonly Event.Info[]) =>
        events[0] && Hosts.find(events[0].host)?.hooks
          ? Effect.andThen(watcher.catchUp(Watch.begin(events[0].host, events[0])), watcher.admit(events))
          : Effect.asVoid(journal.admit(events))

      const drainFile = Effect.fnUntraced(function* (file: string) {
        const text = new TextDecoder().decode(yield* Effect.promise(() => Bun.file(file).bytes()))
        const lines = text.split("\n").filter((line) => line.trim() !== "")
        const read = lines.map((line) => ({ line, result: decode(line) }))
        const events = read.flatMap(({ result }) => (Result.isSuccess(result) ? [result.success] : []))
        yield* Effect.catchTag(admit(events), "Core.Conflict", () => Effect.forEach(events, admitAlone))
        for (const { line, result } of read) if (Result.isFailure(result)) setAside(line, result.failure.message)
        rmSync(file, { force: true })
      })

      const drain = turn.withPermit(
        Effect.suspend(() => Effect.forEach(Spool.files(home), drainFile, { discard: true })),
      )
      return { drain }
    }),
  )
