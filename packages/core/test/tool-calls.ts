import type { ToolCall } from "../src/call/tool-call"

export const shell = (input: string, output = "", exit = 0): ToolCall.Info => ({
  kind: "shell",
  name: "bash",
  input,
  output,
  exit,
})

export const tool = (kind: ToolCall.Kind, name: string, input: object, output: string): ToolCall.Info => ({
  kind,
  name,
  input: JSON.stringify(input),
  output,
})

export const edit = (filePath: string, oldString: string, newString: string) =>
  tool("edit", "edit", { filePath, oldString, newString }, "Edit applied successfully.")

export const times = <A>(count: number, make: (index: number) => A | A[]): A[] =>
  Array.from({ length: count }, (_, index) => make(index)).flat() as A[]

/** Lines that no other seed gives. */
export const prose = (seed: string | number, lines: number) =>
  times(lines, (line) => `const value_${Bun.hash(`${seed} ${line}`).toString(36)} = compute("${seed}", options)`).join(
    "\n",
  )
