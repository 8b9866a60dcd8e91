export * as CodexOutput from "./output"
import { Loose } from "../loose"
import type { CodexEvents } from "./events"

/** Holds a time and a random ID, which would make equal results differ. */
const HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Original token count|Total output lines|Process)\b.*\n){1,6}Output:\n?/
const EXIT = /^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m
/** Codex files these as plain results. */
const REFUSAL =
  /^(?:apply_patch verification failed|failed to parse function arguments|unsupported (?:custom tool )?call|exec_command failed|(?:exec command|patch) rejected|Command blocked by)/

export const isStillRunning = (text: string): boolean => HEADER.exec(text)?.[0].includes("Process running") ?? false

/** A result as the model reads it, taken apart. */
export function result(text: string): CodexEvents.Result {
  const header = HEADER.exec(text)?.[0]
  if (header) {
    const exit = EXIT.exec(header)?.[1]
    return { output: text.slice(header.length), ...(exit && { exit: Number(exit) }) }
  }
  // Older versions wrap a command's result in JSON.
  const wrapped = Loose.fields(text.startsWith('{"output":') ? Loose.parse(text) : undefined)
  const exit = Loose.fields(wrapped.metadata).exit_code
  if (Number.isSafeInteger(exit)) return { output: Loose.prose(wrapped.output), exit: exit as number }
  return { output: text, ...(REFUSAL.test(text) && { error: true }) }
}
