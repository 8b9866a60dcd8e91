import type { ToolCall } from "../src/call/tool-call"

export const ok = (input: string, output = "ok"): ToolCall.Info => ({
  kind: "shell",
  name: "bash",
  input,
  output,
  exit: 0,
})
export const bad = (input: string, output: string, exit = 1): ToolCall.Info => ({ ...ok(input, output), exit })
export const wrote = (file: string): ToolCall.Info => ({
  kind: "write",
  name: "write",
  input: JSON.stringify({ file_path: file, content: "" }),
  output: "done",
})

export const NO_PYTEST = bad("pytest tests/test_a.py", "bash: line 1: pytest: command not found", 127)
export const PYTEST_DETOUR = [NO_PYTEST, ok("bin/test tests/test_a.py")]
export const PYTEST_FACT = "`pytest` fails here (not found); use `bin/test`."

/** Two steps lie between the failure and the success, which no template words. */
export const CODEGEN_DETOUR = [
  bad("go test ./...", "api/client.go:4:2: package shop/pb is not in std"),
  ok("make tools"),
  ok("make proto"),
  ok("go test ./..."),
]
