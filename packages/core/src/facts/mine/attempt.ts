export * as Attempt from "./attempt"
import path from "node:path"
import { CallArguments } from "../../call/call-arguments"
import { Failure } from "../../call/failure"
import { Shell } from "../../call/shell"
import type { ToolCall } from "../../call/tool-call"
import { Weight } from "../weight"
import { Cause } from "./cause"
import { Invocation } from "./invocation"

/** Where a session works. A recorded run does not say. */
export interface Place {
  readonly root: string
  readonly directory: string
}

export interface Fault {
  readonly run: Invocation.Info
  readonly cause: Cause.Info | undefined
  /** Equal for failures with one cause. */
  readonly key: string
  readonly line: string
  readonly output: string
}

/** What the miner keeps of a tool call. One whose outcome is unclear has no `fault` and nothing in `worked`. */
export interface Info {
  readonly command: string
  /** The programs that ran and are known to have succeeded. */
  readonly worked: readonly Invocation.Info[]
  readonly fault?: Fault
  /** Every program in it, whatever came of it. */
  readonly runs: readonly Invocation.Info[]
  /** The variables that it exports, which some hosts keep for later calls. */
  readonly exported: readonly string[]
  readonly changesFiles: boolean
  /** The names of the files that it wrote whole. */
  readonly wrote: readonly string[]
  readonly tokens: number
}

const MAX_COMMAND_CHARS = 400
const MAX_RUNS = 20
const set = (names: string): ReadonlySet<string> => new Set(names.split(" "))
const LOOKS = set(
  "ls cat nl head tail less wc sort uniq cut tr awk sed echo printf pwd which type whereis file stat diff tree xargs " +
    "true false test [ : sleep set unset tee date printenv jq cd pushd popd exit dir Get-Content Get-ChildItem " +
    "Get-Command Select-String Select-Object Test-Path Write-Host",
)
/** They count as programs only when they lead a call, not when they filter another's output. */
const SEARCHES = set("grep egrep rg ag find fd")
const CHANGES = set("rm mv cp touch mkdir patch ln chmod rmdir tee apply_patch")
const GIT_CHANGES = set("checkout switch restore reset stash apply pull merge rebase revert cherry-pick am mv rm clean")
/** Timed out, interrupted or killed. */
const CUT_SHORT_EXITS = new Set([124, 130, 137, 143])
const NO_TESTS = /\bRan 0 tests|\bno tests (?:ran|found|collected)|\bcollected 0 items|\b0 passing\b/i
const NOT_RUN =
  /\b(?:rejected|denied|interrupted|aborted|cancell?ed|timed out|blocked|doesn't want|in (?:the )?background)\b/i

export function of(call: ToolCall.Info, place?: Place): Info {
  const tokens = Weight.ofCall(call)
  const command = call.input.slice(0, MAX_COMMAND_CHARS)
  if (call.kind !== "shell") {
    const changesFiles = (call.kind === "edit" || call.kind === "write") && !Failure.failed(call)
    const wrote = call.kind === "write" ? CallArguments.paths(call).map(Invocation.base) : []
    return { command: "", worked: [], runs: [], exported: [], changesFiles, wrote, tokens }
  }
  const commands = Shell.parse(call.input).commands.filter(({ nested }) => !nested)
  const { runs, exported, last } = invocations(commands, place)
  const wrote = commands
    .flatMap(({ writes }) => writes.map(Invocation.base))
    .filter((name) => !/\.(?:log|out)$/.test(name))
  const known = {
    command,
    runs,
    exported,
    wrote,
    tokens,
    changesFiles: wrote.length > 0 || commands.some(changesFiles),
  }
  if (runs.length === 0 || runs.length > MAX_RUNS) return { ...known, runs: [], worked: [] }
  return { ...known, ...outcome(call, runs, last) }
}

function outcome(call: ToolCall.Info, runs: Invocation.Info[], last: boolean): Pick<Info, "worked" | "fault"> {
  const output = Cause.ends(call.output)
  const cause = Cause.of(output)
  if (CUT_SHORT_EXITS.has(call.exit ?? 0) || (!call.exit && !cause && NOT_RUN.test(output))) return { worked: [] }
  if (!Failure.failed(call)) {
    if (NO_TESTS.test(output)) return { worked: [] }
    if (call.exit === 0 && last && runs.length === 1) return { worked: runs }
    // A pipe or a later command can hide a failure behind exit code 0.
    if (!cause) return { worked: Cause.showsError(output) ? [] : runs }
    if (runs.every((run) => SEARCHES.has(run.launcher[0]!)) && cause.kind !== "program") return { worked: [] }
  }
  const run = runs.find((one) => cause?.name !== undefined && one.launcher.includes(cause.name)) ?? runs.at(-1)!
  // When `cd` fails, what follows it never runs.
  if (/\bcd:/.test(output)) return { worked: [] }
  const { line, signature } = Failure.of({ ...call, error: true })!
  return { worked: [], fault: { run, cause, key: cause ? Cause.key(cause) : signature, line, output } }
}

function invocations(
  commands: readonly Shell.Command[],
  place: Place | undefined,
): { runs: Invocation.Info[]; exported: string[]; last: boolean } {
  const runs: Invocation.Info[] = []
  const exported: string[] = []
  let folder = place ? path.relative(place.root, place.directory).replaceAll("\\", "/") : ""
  let last = false
  for (const command of commands) {
    const program = Shell.program(command)
    last = false
    const assigned = program === "" ? command.variables.map(Invocation.assignment) : windowsVariable(command)
    if (assigned) exported.push(...assigned)
    else if (program === "cd") folder = enter(folder, command.words[1]?.value ?? "~", place)
    else if (isProgram(command) && !folder.startsWith("..")) {
      runs.push(Invocation.make(command, folder, exported, place && path.join(place.root, folder)))
      last = true
    }
  }
  return { runs, exported, last }
}

/** `$env:A = "1"` in PowerShell, and `set A=1` in cmd. */
function windowsVariable({ words }: Shell.Command): string[] | undefined {
  const line = words.map(({ value }) => value).join(" ")
  const [, name, value] = /^(?:\$env:|set )(\w+) ?= ?(.*)$/i.exec(line) ?? []
  return name === undefined ? undefined : [`${name}=${value}`]
}

/** A result that starts with `..` is outside the project. */
function enter(folder: string, target: string, place: Place | undefined): string {
  if (/^[~$]/.test(target)) return place ? ".." : ""
  if (path.isAbsolute(target)) return place ? path.relative(place.root, target).replaceAll("\\", "/") : ""
  return path.posix.join(folder, target.replaceAll("\\", "/")).replace(/^\.\/?$|\/$/, "")
}

function isProgram(command: Shell.Command): boolean {
  const program = command.words[0]!.value
  return (
    !LOOKS.has(program) && !CHANGES.has(program) && !(SEARCHES.has(program) && command.piped) && !changesFiles(command)
  )
}

function changesFiles(command: Shell.Command): boolean {
  const program = Shell.program(command)
  const words = command.words.map(({ value }) => value)
  if (program === "git") return words.some((word) => GIT_CHANGES.has(word))
  return (
    CHANGES.has(program) || ((program === "sed" || program === "perl") && words.some((word) => /^-\w?i/.test(word)))
  )
}
