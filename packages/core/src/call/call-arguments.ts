export * as CallArguments from "./call-arguments"
import { Option, Predicate, Schema } from "effect"
import type { ToolCall } from "./tool-call"

export type Info = Readonly<Record<string, unknown>>

export const PATH_KEYS = ["file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file", "file"]
export const OLD_TEXT_KEYS = ["old_string", "oldString", "old_str", "oldText", "old_text"]
export const NEW_TEXT_KEYS = ["new_string", "newString", "new_str", "newText", "new_text"]
export const CONTENT_KEYS = ["content", "contents", "file_text"]
export const PATCH_KEYS = ["patchText", "patch", "input", "command"]

const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm
const parseJson = Schema.decodeUnknownOption(Schema.fromJsonString(Schema.Unknown))

/** The named arguments of a call. A shell call, or one whose input is plain text, has none. */
export function of(call: ToolCall.Info): Info {
  if (call.kind === "shell" || !call.input.startsWith("{")) return {}
  const parsed = Option.getOrUndefined(parseJson(call.input))
  return Predicate.isObject(parsed) ? parsed : {}
}

/** The text under the first of these keys that holds one. */
export function text(values: Info, keys: ReadonlyArray<string>): string | undefined {
  return keys.map((key) => values[key]).find(Predicate.isString)
}

/** The files that a read, edit or write is about, as the agent wrote them. A patch can name several. */
export function paths(call: ToolCall.Info): ReadonlyArray<string> {
  if (call.kind !== "read" && call.kind !== "edit" && call.kind !== "write") return []
  const values = of(call)
  const named = text(values, PATH_KEYS)
  if (named !== undefined) return [named]
  return Array.from((text(values, PATCH_KEYS) ?? call.input).matchAll(PATCHED_FILE), ([, file = ""]) => file.trim())
}

export function path(call: ToolCall.Info): string | undefined {
  return paths(call)[0]
}
