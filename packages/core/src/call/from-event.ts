export * as FromEvent from "./from-event"
import type { Event } from "@tenure/schema/event"
import { Predicate } from "effect"
import { CallArguments } from "./call-arguments"
import type { ToolCall } from "./tool-call"

export type Start = Pick<Event.Of<"tool.start">, "tool" | "input">
export type End = Pick<Event.Of<"tool.end">, "output" | "exit" | "error">

const NAMES: ReadonlyArray<readonly [ToolCall.Kind, string]> = [
  ["shell", "bash sh zsh shell powershell terminal exec execcommand executecommand shellcommand localshell"],
  ["shell", "runcommand runshellcommand runterminalcmd runterminalcommand runinterminal"],
  ["read", "read readfile readmanyfiles readtextfile view viewfile open openfile cat notebookread"],
  ["edit", "edit editfile multiedit notebookedit patch applypatch applydiff replace strreplace searchreplace"],
  ["write", "write writefile writetofile create createfile"],
  ["search", "grep rg glob find findfile findfiles ls list listdir listdirectory listfiles search searchdir"],
  ["search", "searchfile searchfiles searchfilecontent grepsearch filesearch codebasesearch"],
]
const KIND_BY_NAME = new Map(NAMES.flatMap(([kind, names]) => names.split(" ").map((name) => [name, kind] as const)))

const COMMAND_KEYS = ["command", "cmd"]

/** Joins the two events of a tool call. Hosts differ, so this goes by the tool's name and its arguments alone. */
export function toolCall(start: Start, end: End): ToolCall.Info {
  const kind = kindOf(start)
  return {
    kind,
    name: start.tool,
    input: (kind === "shell" ? commandOf(start.input) : undefined) ?? asText(start.input),
    output: withReason(end),
    exit: end.exit,
    error: end.error === undefined ? undefined : Boolean(end.error),
  }
}

export function kindOf({ tool, input }: Start): ToolCall.Kind {
  const named = KIND_BY_NAME.get(tool.toLowerCase().replaceAll(/[^a-z]/g, ""))
  if (named) return named
  if (!Predicate.isObject(input)) return "other"
  if (CallArguments.text(input, CallArguments.PATH_KEYS) === undefined)
    return commandOf(input) === undefined ? "other" : "shell"
  if (CallArguments.text(input, CallArguments.NEW_TEXT_KEYS) !== undefined) return "edit"
  if (CallArguments.text(input, CallArguments.CONTENT_KEYS) !== undefined) return "write"
  // An editor tool with sub-commands, as in {"command": "view", "path": "a.py"}.
  return input.command === "view" ? "read" : "other"
}

function commandOf(input: unknown): string | undefined {
  const command = Predicate.isObject(input) ? COMMAND_KEYS.map((key) => input[key]).find(Boolean) : input
  if (Predicate.isString(command)) return command
  if (!Array.isArray(command) || !command.every(Predicate.isString)) return undefined
  const isShellScript = command.length === 3 && /^-l?c$/.test(command[1] ?? "")
  return isShellScript ? command[2] : command.map(quote).join(" ")
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

function asText(input: unknown): string {
  return Predicate.isString(input) ? input : JSON.stringify(input)
}

/** A call that was refused has its reason in `error`, and often no output. */
function withReason({ output, error }: End): string {
  if (!Predicate.isString(error) || output.includes(error)) return output
  return output === "" ? error : `${output}\n${error}`
}
