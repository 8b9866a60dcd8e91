export * as Log from "./log"
import { appendFileSync, renameSync, statSync } from "node:fs"
import { join } from "node:path"
import { Redact } from "@tenure/rules/redact"
import { type Layer, Logger } from "effect"

/** With the one before it, the log takes twice this at most. */
export const MAX_BYTES = 2 * 2 ** 20
const MAX_ENTRY_CHARS = 8000

export const path = (home: string): string => join(home, "service.log")

export function append(home: string, entry: string): void {
  const file = path(home)
  try {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) + entry.length > MAX_BYTES) renameSync(file, `${file}.1`)
    appendFileSync(file, entry, { mode: 0o600 })
  } catch {
    // A full disk must not turn a log entry into a second failure.
  }
}

export const layer = (home: string, echo: boolean): Layer.Layer<never> =>
  Logger.layer([
    Logger.map(Logger.formatLogFmt, (line) => {
      const entry = `${Redact.text(line).slice(0, MAX_ENTRY_CHARS)}\n`
      append(home, entry)
      if (echo) process.stderr.write(entry)
    }),
  ])
