export * as Reading from "./reading"
import { Redact } from "@tenure/rules/redact"
import { CallArguments } from "../call/call-arguments"
import { Shell } from "../call/shell"
import type { ToolCall } from "../call/tool-call"
import type { Genre } from "./trim/genre"

const LABEL_CHARS = 40
const OWN_LABEL = "what you wrote"
/** A longer command is mostly text that it writes, and parsing it would keep the agent waiting. */
const PARSED_CHARS = 20_000

const PRINTS_FILES =
  /^(?:cat|bat|nl|sed|awk|gawk|head|tail|less|more|tac|cut|sort|uniq|grep|egrep|fgrep|rg|ag|ack|diff|jq|yq|zcat|zgrep|xxd|od|hexdump|strings|type|get-content|gc|select-string|curl|wget|gh|man|sqlite3|psql|mysql)$/i
const SEARCHES = /^(?:[ef]?grep|rg|ag|ack|select-string)$/i
const CONTEXT_FLAG = /^-[a-zA-Z]{0,8}[ABC]\d*$|^--(?:after-|before-)?context/
const CONTEXT_ARGUMENT = /"(?:-[ABC]|context|before|after)":/
const RANGE_ARGUMENT = /":\s?\[?\d/
const PRINTS_ENTIRE = /^(?:cat|bat|nl|type|get-content|gc)$/i
const LISTS_FILES = /^(?:ls|find|fd|tree|dir|du|get-childitem)$/i
const SILENT = /^(?:|cd|pwd|echo|printf|export|set|source|\.|true|mkdir|touch|rm|cp|mv|chmod|sleep|tee|wc)$/
/** These run the program that their arguments name. */
const RUNS_OTHERS = /^(?:xargs|find|sudo|env|time|timeout|docker|kubectl|ssh|bash|sh|zsh)$/
const GIT_PRINTS_FILES = /^(?:diff|show|blame|grep|cat-file|log|stash|format-patch)$/
const READS_IN_CODE = /\.read(?:lines|_text)?\(|getsource|readFile/

/** What a call tells of its output. */
export interface Info {
  readonly genre: Genre.Info
  /** How a pointer names it. It goes into stored markers, so it is redacted. */
  readonly label: string
  readonly path?: string
  /** What it shows of files: a search's bare hits, or all of a file. Otherwise a part that the agent chose. */
  readonly scope?: "hits" | "entire"
  /** The lines that the agent wrote in the call itself. */
  readonly written?: { readonly text: string; readonly label: string }
  /** The call plainly changes a file in place, or writes one. */
  readonly change?: "edit" | "write"
}

export function of(call: ToolCall.Info): Info {
  if (call.kind === "shell") return ofCommand(call.input)
  const path = CallArguments.path(call)
  return {
    genre: genreOfTool(call.kind, path),
    label: path === undefined ? `the ${call.name} result` : shortPath(path),
    path,
    scope: scopeOfTool(call),
    change: call.kind === "edit" || call.kind === "write" ? call.kind : undefined,
    written: call.kind === "edit" || call.kind === "write" ? writtenIn(call) : undefined,
  }
}

/** A tool that takes no named path may well edit by line number, so its numbers count. */
function genreOfTool(kind: ToolCall.Kind, path: string | undefined): Genre.Info {
  if (kind === "other") return "text"
  return kind === "search" || path === undefined ? "file" : "view"
}

function scopeOfTool(call: ToolCall.Info): Info["scope"] {
  if (call.kind === "search") return CONTEXT_ARGUMENT.test(call.input) ? undefined : "hits"
  return call.kind === "read" && !RANGE_ARGUMENT.test(call.input) ? "entire" : undefined
}

function scopeOfCommands(printing: ReadonlyArray<Shell.Command>): Info["scope"] {
  const programs = printing.map(Shell.program)
  if (programs.every((program) => PRINTS_ENTIRE.test(program))) return "entire"
  const withContext = printing.some(({ words }) => words.some(({ value }) => CONTEXT_FLAG.test(value)))
  return SEARCHES.test(programs[0]!) && !withContext ? "hits" : undefined
}

function writtenIn(call: ToolCall.Info): Info["written"] {
  const values = CallArguments.of(call)
  const text = call.input.startsWith("{")
    ? (CallArguments.text(values, [...CallArguments.NEW_TEXT_KEYS, ...CallArguments.CONTENT_KEYS]) ??
      CallArguments.text(values, CallArguments.PATCH_KEYS)?.replace(/^[ +]/gm, ""))
    : call.input
  const [path, ...others] = CallArguments.paths(call)
  const label = path === undefined || others.length > 0 ? OWN_LABEL : `${OWN_LABEL} to ${shortPath(path)}`
  return text === undefined ? undefined : { text, label }
}

function ofCommand(input: string): Info {
  const { commands, complete } = Shell.parse(input.slice(0, PARSED_CHARS))
  const printing = commands.filter(
    (command) => !command.nested && command.writes.length === 0 && !SILENT.test(Shell.program(command)),
  )
  const genres = new Set(printing.flatMap((command) => genreOf(command) ?? []))
  const sure = complete && input.length <= PARSED_CHARS && !READS_IN_CODE.test(input)
  const genre = !sure || genres.has("file") ? "file" : genres.has("log") ? "log" : genres.size > 0 ? "listing" : "text"
  const [first, ...others] = printing.filter((command) => !command.piped)
  const last = first?.words.at(-1)?.value ?? ""
  const path = genre === "file" && others.length === 0 && /^[\w./@-]+\.\w+$/.test(last) ? last : undefined
  const words = Redact.text(first?.words.map((word) => word.text).join(" ") ?? input).split("\n", 1)[0]!
  return {
    genre,
    label: path ? shortPath(path) : `\`${words.length > LABEL_CHARS ? `${clip(words)}…` : words}\``,
    path,
    scope: scopeOfCommands(printing),
    change: commands.some(editsInPlace)
      ? "edit"
      : commands.some(({ writes }) => writes.length > 0)
        ? "write"
        : undefined,
    written: commands.some(({ heredoc }) => heredoc) ? { text: input, label: OWN_LABEL } : undefined,
  }
}

function genreOf(command: Shell.Command): Genre.Info | undefined {
  const program = Shell.program(command)
  const rest = command.words.slice(1).map((word) => word.value)
  if (RUNS_OTHERS.test(program) && rest.some((word) => PRINTS_FILES.test(word.split(" ", 1)[0]!))) return "file"
  // A filter over a log has picked what the agent wants to see, and so counts as a file too.
  if (PRINTS_FILES.test(program)) return command.piped && /^(?:head|tail|sort|uniq)$/.test(program) ? undefined : "file"
  if (program === "git" && rest.some((word) => GIT_PRINTS_FILES.test(word))) return "file"
  return LISTS_FILES.test(program) || (program === "git" && rest.includes("ls-files")) ? "listing" : "log"
}

function editsInPlace(command: Shell.Command): boolean {
  return /^(?:sed|perl)$/.test(Shell.program(command)) && command.words.some(({ value }) => /^-\w?i/.test(value))
}

function shortPath(path: string): string {
  return Redact.text(path.split(/[/\\]/).slice(-2).join("/"))
}

function clip(text: string): string {
  return text.slice(0, LABEL_CHARS).toWellFormed()
}
