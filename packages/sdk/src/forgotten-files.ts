export * as ForgottenFiles from "./forgotten-files"
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { NoteFile } from "@tenure/client/link/note-file"
import { PlanStore } from "@tenure/client/link/plan-store"
import { ShimLog } from "@tenure/client/link/shim-log"
import { Spool } from "@tenure/client/link/spool"
import { Eraser } from "@tenure/core/retention/eraser"
import { Process } from "@tenure/server/process"
import { Effect, Layer } from "effect"
import { Log } from "./daemon/log"

function dropLines(file: string, names: readonly string[]): void {
  if (!existsSync(file)) return
  const lines = readFileSync(file, "utf8").split("\n")
  const kept = lines.filter((line) => !names.some((name) => line.includes(name)))
  if (kept.length < lines.length) writeFileSync(file, kept.join("\n"))
}

/** Takes what the user has had forgotten out of the files that Tenure keeps beside its store. */
export const layer = (home: string): Layer.Layer<never, never, Eraser.Service | Process.Spooled> =>
  Layer.effectDiscard(
    Effect.gen(function* () {
      const eraser = yield* Eraser.Service
      const { drain } = yield* Process.Spooled
      eraser.after(
        Effect.fnUntraced(function* ({ members, project }) {
          // The journal turns a forgotten session's events away.
          yield* drain
          for (const { host, id, directory } of members) {
            PlanStore.remove(home, { host, session: id, directory })
            rmSync(NoteFile.path(home, { host, session: id }), { force: true })
          }
          const folders = project === undefined ? [] : [project, ...new Set(members.map(({ directory }) => directory))]
          const names = [...members.map(({ id }) => id), ...folders]
          for (const file of [Spool.rejectedPath(home), ShimLog.path(home), Log.path(home), `${Log.path(home)}.1`])
            dropLines(file, names)
        }),
      )
    }),
  )
