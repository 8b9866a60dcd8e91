// For each host, one finished tool call as that host reports it to the Tenure that `install` wired in.
import { appendFileSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { ClaudeFolder } from "@tenure/hosts/claude/folder"
import { HookCommand } from "@tenure/hosts/hook/hook-command"
import { PiPaths } from "@tenure/hosts/pi/paths"
import type { Sandbox } from "@tenure/hosts/rehearsal/sandbox"
import { Installed } from "../../src/executable/installed"

export interface Call {
  readonly id: string
  readonly command: string
  readonly output: string
}

type Wait = () => Promise<unknown>

export interface Driver {
  readonly session: string
  /** Does what the host does before it waits, and returns what it then waits for. */
  readonly prepare: (call: Call) => Wait | Promise<Wait>
  readonly close?: () => Promise<unknown>
}

type Handler = (...args: unknown[]) => Promise<unknown>

const log = (path: string, ...lines: object[]) =>
  appendFileSync(path, lines.map((line) => `${JSON.stringify({ timestamp: new Date(), ...line })}\n`).join(""))

/** With no shell around it, as the yardstick has none. */
function byProcess(sandbox: Sandbox.Interface, host: string, payload: object, ...rest: string[]) {
  const command = HookCommand.words(Installed.target(sandbox.tenureHome), host, ...rest)
  const stdin = new Blob([JSON.stringify(payload)])
  return () => Bun.spawn(command, { stdin, stdout: "ignore", env: sandbox.env }).exited
}

async function claudeMod(sandbox: Sandbox.Interface, session: string): Promise<Driver> {
  const hooks: Record<string, Handler> = {}
  const mod = await import(join(ClaudeFolder.locate(sandbox.env), "skills", "tenure", "hooks", "tenure.js"))
  mod.register((name: string, hook: Handler) => (hooks[name] = hook))
  const engine = {
    env: { get: async () => undefined },
    fs: { read: async (path: string) => readFileSync(path, "utf8") },
    session: { id: async () => session, cwd: async () => sandbox.project },
    http: {
      async fetch(url: string, init: RequestInit) {
        const response = await fetch(url, { ...init, proxy: false } as RequestInit)
        return { ok: response.ok, text: await response.text(), headers: response.headers.toJSON() }
      },
    },
  }
  return {
    session,
    prepare:
      ({ id, command, output }) =>
      () =>
        hooks["tool.call"]!(engine, { tool: "Bash", tool_use_id: id, command }, async () => ({ text: output })),
  }
}

const claudePrompt = (sandbox: Sandbox.Interface, session: string): Driver => ({
  session,
  prepare: ({ id, command }) =>
    byProcess(sandbox, "claude", {
      hook_event_name: "UserPromptSubmit",
      session_id: session,
      cwd: sandbox.project,
      prompt_id: id,
      prompt: command,
    }),
})

function codex(sandbox: Sandbox.Interface, session: string): Driver {
  const path = join(sandbox.root, `${session}.jsonl`)
  log(path, { type: "session_meta", payload: { id: session, cwd: sandbox.project } })
  const common = { hook_event_name: "PostToolUse", session_id: session, cwd: sandbox.project, transcript_path: path }
  return {
    session,
    prepare({ id, command, output }) {
      const item = { type: "CommandExecution", id, exit_code: 0, aggregated_output: output }
      log(
        path,
        {
          type: "response_item",
          payload: {
            type: "function_call",
            call_id: id,
            name: "exec_command",
            arguments: JSON.stringify({ cmd: command }),
          },
        },
        {
          type: "token_usage_record",
          payload: { response_id: id, model: "gpt-5.5", usage: { input_tokens: 900, output_tokens: 50 } },
        },
        { type: "event_msg", payload: { type: "item_completed", item } },
      )
      const wait = byProcess(sandbox, "codex", {
        ...common,
        tool_name: "Bash",
        tool_use_id: id,
        tool_input: { command },
        tool_response: output,
      })
      return () =>
        wait().then(
          () =>
            void setImmediate(log, path, {
              type: "response_item",
              payload: { type: "function_call_output", call_id: id, output },
            }),
        )
    },
  }
}

function gemini(sandbox: Sandbox.Interface, session: string): Driver {
  const path = sandbox.write(join(sandbox.root, "gemini", "chats", `${session}.jsonl`), "")
  log(path, { sessionId: session })
  const common = { hook_event_name: "AfterTool", session_id: session, cwd: sandbox.project, transcript_path: path }
  return {
    session,
    prepare({ id, command, output }) {
      const toolCalls = [{ id, name: "run_shell_command", args: { command }, status: "executing" }]
      log(
        path,
        { id: `user-${id}`, type: "user", content: [{ functionResponse: { response: { output } } }] },
        { id: `model-${id}`, type: "gemini", model: "gemini-2.5-pro", tokens: { input: 900, output: 50 }, toolCalls },
      )
      return byProcess(sandbox, "gemini", {
        ...common,
        tool_name: "run_shell_command",
        tool_input: { command },
        tool_response: { llmContent: output },
      })
    },
  }
}

const copilot = (sandbox: Sandbox.Interface, session: string): Driver => ({
  session,
  prepare({ command, output }) {
    const payload = { sessionId: session, cwd: sandbox.project, timestamp: Date.now(), toolName: "bash" }
    return byProcess(
      sandbox,
      "copilot",
      { ...payload, toolArgs: { command }, toolResult: { textResultForLlm: output } },
      "postToolUse",
    )
  },
})

/** Pi waits twice in a step: after the results, and for the cuts before the next request. */
async function pi(sandbox: Sandbox.Interface, session: string, timed: "results" | "request"): Promise<Driver> {
  const hooks: Record<string, Handler> = {}
  const tools: string[] = []
  const extension = await import(PiPaths.extension(sandbox.env))
  extension.default({
    on: (name: string, hook: Handler) => (hooks[name] = hook),
    sendMessage() {},
    registerTool: ({ name }: { name: string }) => tools.push(name),
    getActiveTools: () => tools,
  })
  const messages: object[] = []
  const context = {
    cwd: sandbox.project,
    modelRegistry: { find() {}, streamSimple() {} },
    sessionManager: { getSessionId: () => session, getLeafId: () => null },
  }
  await hooks.session_start!({}, context)
  return {
    session,
    async prepare({ id, command, output }) {
      const content = [{ type: "toolCall", id, name: "bash", arguments: { command } }]
      const message = {
        role: "assistant",
        provider: "p",
        model: "m",
        timestamp: Date.now(),
        content,
        usage: { input: 900, output: 50 },
      }
      const result = {
        role: "toolResult",
        toolCallId: id,
        toolName: "bash",
        timestamp: Date.now(),
        content: [{ type: "text", text: output }],
      }
      const report = async () => {
        await hooks.message_end!({ message }, context)
        await hooks.turn_end!({ toolResults: [result] }, context)
      }
      if (timed === "results") return report
      await report()
      messages.push(message, result)
      return () => hooks.context!({ messages: [...messages] }, context)
    },
    close: () => hooks.session_shutdown!({ reason: "reload" }, context),
  }
}

export const DRIVERS: Record<string, (sandbox: Sandbox.Interface, session: string) => Driver | Promise<Driver>> = {
  "claude, in process": claudeMod,
  "claude's prompt, a process": claudePrompt,
  "codex, a process": codex,
  "gemini, a process": gemini,
  "copilot, a process": copilot,
  "pi, in process": (sandbox, session) => pi(sandbox, session, "results"),
  "pi's request, in process": (sandbox, session) => pi(sandbox, session, "request"),
}
