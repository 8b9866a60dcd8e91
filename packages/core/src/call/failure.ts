export * as Failure from "./failure"
import { Normalise } from "./normalise"
import type { ToolCall } from "./tool-call"

export interface Info {
  /** The line that says best what went wrong, as it was printed. Empty when nothing was. */
  readonly line: string
  /** Equal for two failures that differ only in times, folders, line numbers and addresses. */
  readonly signature: string
}

const END_CHARS = 4_000
const LINE_CHARS = 300

/** From the most telling kind of line to the least. */
const ERROR_LINES = [
  /^(?:E +)?[\w.]{0,80}(?:Error|Exception)\b(?::|$)|command not found|No module named|No such file or directory/i,
  /\berror\b|\bfatal\b|\bpanic|\bdenied\b|\bnot found\b|\bcannot\b|\brefused\b/i,
  /\bfail|\bassert|\bexpected\b|\breceived\b|^E |[✗✕×]/i,
]
/** The shell's own complaint, which stands in where a host gives no exit code. */
const SHELL_COMPLAINT = /^\S{0,40}sh: .{0,200}(?:command not found|No such file or directory|Permission denied)/
const VERDICT =
  /^(?:FAIL(?:ED|URE)?\b|\w{1,60}(?:Error|Exception): |\[ERROR\] )|\b[1-9]\d{0,5} (?:fail(?:ed|ing)?|errors?)\b/m
const VERDICT_CHARS = 600

/** Goes by how the call ended, never by words in what it read: a log full of errors is a successful read. */
export function failed(call: ToolCall.Info): boolean {
  if (call.error || call.exit) return true
  return call.kind === "shell" && call.exit === undefined && SHELL_COMPLAINT.test(call.output)
}

export function of(call: ToolCall.Info): Info | undefined {
  return failed(call) ? describe(call) : undefined
}

/** The failure that a program's last lines announce, for when a pipe or the host hides its exit code. */
export function reported(call: ToolCall.Info): Info | undefined {
  return VERDICT.test(call.output.slice(-VERDICT_CHARS)) ? describe(call) : undefined
}

function describe(call: ToolCall.Info): Info {
  const lines = endLines(call.output)
  const errors = lines.filter((line) => ERROR_LINES.some((pattern) => pattern.test(line)))
  const telling = ERROR_LINES.map((pattern) => errors.findLast((line) => pattern.test(line))).find(Boolean)
  // A silent failure is known only by the call that made it.
  const identity = lines.length === 0 ? [call.input] : (errors.length > 0 ? errors : lines).map(Normalise.errorLine)
  return { line: telling ?? lines.at(-1) ?? "", signature: Bun.hash(identity.join("\n")).toString(36) }
}

function endLines(output: string): Array<string> {
  const ends = output.length > 2 * END_CHARS ? `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS)}` : output
  return ends
    .split("\n")
    .map((line) => line.trim().slice(0, LINE_CHARS))
    .filter((line) => line !== "" && !/^exit code:? \d+$/i.test(line))
}
