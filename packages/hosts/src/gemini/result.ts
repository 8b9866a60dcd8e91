export * as GeminiResult from "./result"
import type { Event } from "@tenure/schema/event"

export type Info = Pick<Event.Of<"tool.end">, "output" | "exit" | "error">

const SHELL_TOOL = "run_shell_command"
const ADDED = "<hook_context>"
const WRAPPED = /^<untrusted_context[^>\n]*>\n([^]*)\n<\/untrusted_context>$/
const FOOTER_LINE = /^(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)$/

/** Hooks' additions come last, with their own angle brackets escaped. */
export function withoutAdditions(text: string): string {
  const start = text.endsWith("</hook_context>") ? text.lastIndexOf(ADDED) : -1
  return start < 0 ? text : text.slice(0, start).trimEnd()
}

/** The footer names a new process each time, which would make a repeated command look like progress. */
function ofShell(report: string): Info {
  const lines = report.slice("Output: ".length).split("\n")
  const footer = new Map<string, string>()
  while (lines.length > 1) {
    const [, name, value = ""] = FOOTER_LINE.exec(lines.at(-1)!) ?? []
    if (!name || footer.has(name)) break
    footer.set(name, value)
    lines.pop()
    // Nothing of the footer comes before the exit code.
    if (name === "Exit Code") break
  }
  const output = lines.join("\n").replace(/^\(empty\)$/, "")
  if (footer.has("Signal")) return { output, error: `Ended by signal ${footer.get("Signal")}` }
  const exit = Number(footer.get("Exit Code") ?? 0)
  return Number.isSafeInteger(exit) ? { output, exit } : { output }
}

/** What a tool gave, from the text that the model was shown. */
export function of(tool: string, shown: string, error: string | undefined): Info {
  if (error !== undefined) return { output: "", error }
  const own = withoutAdditions(shown)
  const output = WRAPPED.exec(own)?.[1] ?? own
  return tool === SHELL_TOOL && output.startsWith("Output: ") ? ofShell(output) : { output }
}
