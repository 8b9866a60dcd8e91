export * as Intent from "./intent"
import { CallArguments } from "../call/call-arguments"
import { Shell } from "../call/shell"
import type { ToolCall } from "../call/tool-call"

/** `look` only reads. `change` edits files. `wait` lets time pass. `run` is the rest, such as a test. */
export type Role = "look" | "change" | "wait" | "run"

/** What a call is for, as far as its input tells. */
export interface Info {
  readonly role: Role
  /** For a change: the files, where they are known. */
  readonly files: ReadonlyArray<string>
}

const words = (list: string): ReadonlySet<string> => new Set(list.split(" "))
const LOOKS = words("cat head tail nl sed awk cut less grep egrep rg ag find fd ls tree wc stat file diff sort uniq jq")
const SETS_THE_SCENE = words("cd pushd popd pwd echo printf true source . set xargs")
const CHANGES = words("mv cp rm mkdir touch ln patch apply_patch tee chmod")
const WAITS = words("sleep wait watch start-sleep")
const GIT_LOOKS = words("status diff log show grep blame ls-files")
const GIT_RESTORES = words("checkout restore")
const GIT_CHANGES = words("mv rm apply stash reset revert add commit")
const WAITING_TOOL = /wait|sleep|poll|monitor|stdin|(?:bash|shell|task|job)_?(?:output|status)|read_?bash/i

export function of(call: ToolCall.Info): Info {
  if (call.kind === "shell") return ofScript(Shell.parse(call.input).commands)
  if (call.kind === "edit" || call.kind === "write") return { role: "change", files: CallArguments.paths(call) }
  if (call.kind === "other") return { role: WAITING_TOOL.test(call.name) ? "wait" : "run", files: [] }
  return { role: "look", files: [] }
}

/** A script that edits a file and then runs a test is judged by the test. */
function ofScript(commands: ReadonlyArray<Shell.Command>): Info {
  const parts = commands.map(ofCommand)
  const role = (["wait", "run", "change"] as const).find((role) => parts.some((part) => part.role === role))
  return { role: role ?? "look", files: parts.flatMap((part) => part.files) }
}

function ofCommand(command: Shell.Command): Info {
  const program = Shell.program(command).toLowerCase()
  const rest = command.words.slice(1).map((word) => word.value)
  const operands = rest.filter((word) => !word.startsWith("-"))
  if (WAITS.has(program)) return { role: "wait", files: [] }
  // Taking one side of a conflict puts nothing back.
  if (program === "git" && rest.some((word) => /^--(?:ours|theirs)$/.test(word))) return { role: "change", files: [] }
  if (program === "git") return ofGit(operands)
  if ((program === "sed" || program === "perl") && rest.some((word) => /^-[a-zA-Z]{0,3}i|^--in-place/.test(word)))
    return { role: "change", files: operands.slice(-1) }
  if (CHANGES.has(program)) return { role: "change", files: [] }
  if (program !== "" && !LOOKS.has(program) && !SETS_THE_SCENE.has(program)) return { role: "run", files: [] }
  return { role: command.writes.length > 0 ? "change" : "look", files: command.writes }
}

function ofGit([action = "", ...operands]: ReadonlyArray<string>): Info {
  if (GIT_RESTORES.has(action)) return { role: "change", files: operands.slice(-1) }
  return { role: GIT_CHANGES.has(action) ? "change" : GIT_LOOKS.has(action) ? "look" : "run", files: [] }
}
