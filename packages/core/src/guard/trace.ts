export * as Trace from "./trace"
import { Predicate } from "effect"
import { CallArguments } from "../call/call-arguments"
import { Failure } from "../call/failure"
import { Normalise } from "../call/normalise"
import type { ToolCall } from "../call/tool-call"
import { Excerpt } from "./excerpt"
import { Intent } from "./intent"
import { Seen } from "./seen"

/** No more than this of an input or output is read line by line, so a call of any size takes a bounded time. */
const READ_CHARS = 16_000
const LABEL_CHARS = 100
const NEWS_CHARS = 50
const STATUS_CHARS = 2000
/** Shorter lines, such as a closing brace, recur in any text. */
const MIN_LINE_CHARS = 4
const LINE_NUMBER = /^\s{0,10}\d{1,9}[:\t→|-]/
const STILL_RUNNING =
  /(?:^|[:=\t"]|  |\bis |\bstill ) ?"?(?:pending|queued|running|in.progress|provisioning)\b(?![ =]\w)|(?:\b|_)in_progress\b|ContainerCreating|PodInitializing|health: starting/im
const NOT_UP_YET = /connect|refused|timed? ?out|unavailable/i
/** Arguments that explain a call and do not change what it does. */
const REMARKS = new Set(["description", "explanation", "justification"])

/** What the gate keeps of a call. It holds none of the call's output. */
export interface Info {
  /** The command, or the tool and what it was given, in one short line. */
  readonly label: string
  readonly role: Intent.Role
  readonly step: number
  /** Equal for the same call. */
  readonly key: number
  /** Equal for the same result, times and addresses aside. */
  readonly result: number
  readonly failure?: string
  /** The share, from 0 to 1, of its input and output that the session had seen before. */
  readonly stale: number
  /** How many characters of its input the agent had written before. */
  readonly rewritten: number
  /** Its output held a line or more that the session had not seen. */
  readonly informs: boolean
  readonly edit?: { readonly file: string; readonly from: number; readonly to: number }
}

const hash = (text: string): number => Bun.hash.xxHash32(text)

export function of(call: ToolCall.Info, step: number, seen: Seen.State): { trace: Info; seen: Seen.State } {
  const { role, files } = Intent.of(call)
  const values = CallArguments.of(call)
  const input = inputText(call, values)
  const failure = Failure.of(call) ?? (role === "run" && call.kind === "shell" ? Failure.reported(call) : undefined)
  // In a file that is read, a time is content.
  const ends = Excerpt.ends(call.output, READ_CHARS)
  const output = role === "look" ? ends : Normalise.noise(ends)
  const written = linesOf(Excerpt.ends(input, READ_CHARS)).map((line) => `>${line}`)
  const printed = failure ? linesOf(output).map(Normalise.errorLine) : linesOf(output)
  const { state, shares } = Seen.take(seen, [written, printed])
  const [said, heard] = shares as [Seen.Share, Seen.Share]
  const key = hash(`${call.name} ${input}`)
  const trace: Info = {
    label: label(call, LABEL_CHARS),
    role: roleOf(call, role, output),
    step,
    key,
    result: hash(failure?.signature ?? output),
    failure: failure?.signature,
    stale: Math.round((100 * (said.old + heard.old)) / Math.max(1, said.all + heard.all)) / 100,
    rewritten: said.old,
    informs: heard.all - heard.old >= NEWS_CHARS,
    edit: files.length > 0 && !Failure.failed(call) ? editOf(files, values, key) : undefined,
  }
  return { trace, seen: state }
}

/** A call's output can show a run to be a poll, and a wait to be a failing run with a `sleep` in front. */
function roleOf(call: ToolCall.Info, intended: Intent.Role, output: string): Intent.Role {
  if (intended !== "run" && intended !== "wait") return intended
  const isRunning = output.length < STATUS_CHARS && STILL_RUNNING.test(output)
  const isBroken = call.kind === "shell" && Failure.reported(call) !== undefined
  if (intended === "run") return isRunning && !isBroken && !hasErred(call) ? "wait" : "run"
  return isBroken && Failure.failed(call) && !isRunning && !NOT_UP_YET.test(output) ? "run" : "wait"
}

/** A status command may exit non-zero while its job runs, and then prints no error. */
const hasErred = (call: ToolCall.Info): boolean =>
  Failure.failed(call) && /error|fail|already|in use/i.test(call.output)

export function label(call: ToolCall.Info, maxChars: number): string {
  const changed = call.kind === "edit" || call.kind === "write" ? CallArguments.paths(call).join(" ") : ""
  const subject = changed || inputText(call, CallArguments.of(call))
  return Excerpt.line(
    call.kind === "shell" || subject.startsWith(`${call.name} `) ? subject : `${call.name} ${subject}`,
    maxChars,
  )
}

function inputText(call: ToolCall.Info, values: CallArguments.Info): string {
  const given = Object.entries(values).filter(([name]) => !REMARKS.has(name))
  if (given.length === 0) return call.input
  return given
    .map(([name, value]) => (Predicate.isString(value) ? value : `${name}=${JSON.stringify(value)}`))
    .join("\n")
}

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.replace(LINE_NUMBER, "").trim())
    .filter((line) => line.length >= MIN_LINE_CHARS)
}

function editOf(files: ReadonlyArray<string>, values: CallArguments.Info, key: number): Info["edit"] {
  const from = CallArguments.text(values, CallArguments.OLD_TEXT_KEYS)
  const to = CallArguments.text(values, CallArguments.NEW_TEXT_KEYS)
  return {
    file: Excerpt.line(files.join(" "), LABEL_CHARS),
    from: hash(from ?? ""),
    to: to === undefined ? key : hash(to),
  }
}
