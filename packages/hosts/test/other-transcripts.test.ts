import { afterAll, describe, expect, test } from "bun:test"
import { appendFileSync } from "node:fs"
import { join } from "node:path"
import { Event } from "@tenure/schema/event"
import { Schema } from "effect"
import { assert, asyncProperty, constantFrom, nat } from "fast-check"
import { CopilotDialect } from "../src/copilot/dialect"
import { CopilotTranscript } from "../src/copilot/transcript"
import { GeminiDialect } from "../src/gemini/dialect"
import { GeminiResult } from "../src/gemini/result"
import { GeminiTranscript } from "../src/gemini/transcript"
import { PiTranscript } from "../src/pi/transcript"
import { Sandbox } from "../src/rehearsal/sandbox"
import { Transcript } from "../src/transcript/transcript"

const sandbox = Sandbox.create()
afterAll(() => sandbox[Symbol.asyncDispose]())

const time = (second: number) => new Date(1_800_000_000_000 + second * 1000).toISOString()
const jsonl = (lines: readonly unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("")
const ofType = <Type extends Event.Info["type"]>(events: readonly Event.Info[], type: Type) =>
  events.filter((event): event is Event.Of<Type> => event.type === type)

async function read(format: Transcript.Format, path: string, options?: Transcript.Options) {
  const batches = await Array.fromAsync(Transcript.read(format, path, options))
  return { events: batches.flatMap((batch) => batch.events), cursor: batches.at(-1)?.cursor ?? options?.cursor }
}

const shown = (report: string) => `<untrusted_context>\nOutput: ${report}\n</untrusted_context>`
const geminiReply = {
  id: "m2",
  timestamp: time(2),
  type: "gemini",
  model: "gemini-2.5-pro",
  tokens: { input: 1000, output: 40, cached: 600, thoughts: 10, tool: 0 },
}
const geminiCall = { id: "c1", name: "run_shell_command", args: { command: "make" } }
const geminiOutput = `${shown("no rule\nExit Code: 2\nProcess Group PGID: 71")}\n\n<hook_context>a nudge</hook_context>`
const GEMINI = [
  { sessionId: "g1", kind: "main" },
  { id: "m0", timestamp: time(0), type: "user", content: [{ text: "<session_context>\nsetup" }] },
  {
    id: "m1",
    timestamp: time(1),
    type: "user",
    content: [{ text: "build it" }, { text: "<hook_context>facts</hook_context>" }],
  },
  { $set: { lastUpdated: time(1) } },
  geminiReply,
  { ...geminiReply, toolCalls: [{ ...geminiCall, status: "scheduled" }] },
  {
    ...geminiReply,
    toolCalls: [
      {
        ...geminiCall,
        status: "success",
        timestamp: time(3),
        result: [{ functionResponse: { id: "c1", response: { output: geminiOutput } } }],
      },
    ],
  },
  { id: "m3", timestamp: time(3), type: "user", content: [{ functionResponse: { id: "c1" } }] },
  { $rewindTo: "m2" },
]

const copilotLines = (entries: readonly (readonly [string, object, string?])[]) =>
  entries.map(([type, data, agentId], index) => ({ type, data, agentId, id: `line-${index}`, timestamp: time(index) }))
const usage = (requests: number) => ({
  inputTokens: 1000 * requests,
  cacheReadTokens: 600 * requests,
  outputTokens: 50 * requests,
})
const shutdown = (requests: number) =>
  ["session.shutdown", { modelMetrics: { "gpt-4.1": { usage: usage(requests) } } }] as const
const copilotStart = ["session.start", { context: { cwd: "/r/shop" } }] as const
const copilotHook = {
  sessionId: "c1",
  timestamp: 1_800_000_004_000,
  cwd: "/r/shop",
  toolName: "bash",
  toolArgs: { command: "make" },
  toolResult: { textResultForLlm: "no rule\n<shellId: 7 completed with exit code 2>" },
}
const COPILOT = copilotLines([
  copilotStart,
  ["user.message", { content: "build it" }],
  ["session.usage_record", { usage: { model: "gpt-4.1", ...usage(1) } }],
  ["tool.execution_start", { toolCallId: "a", toolName: "bash", arguments: { command: "make" } }],
  [
    "tool.execution_start",
    { toolCallId: "b", toolName: "bash", arguments: { command: "DB_PASSWORD=pw-test-4471 rm a" } },
  ],
  ["hook.start", { hookType: "postToolUse", input: copilotHook }],
  ["tool.execution_complete", { toolCallId: "a", success: true, result: { content: "no rule" } }],
  ["tool.execution_complete", { toolCallId: "b", success: false, error: { message: "denied" } }],
  ["hook.start", { hookType: "sessionEnd", input: { reason: "complete" } }],
  shutdown(1),
])

const piEntry = (second: number, message: object) => ({
  type: "message",
  id: `e${second}`,
  timestamp: time(second),
  message: { timestamp: Date.parse(time(second)), ...message },
})
const piReply = {
  role: "assistant",
  provider: "acme",
  model: "org/m:1",
  usage: { input: 400, cacheRead: 600, output: 50, cost: { total: 0 } },
}
const PI = [
  { type: "session", id: "p1", cwd: "/r/shop", timestamp: time(0) },
  piEntry(1, { role: "user", content: "build it" }),
  piEntry(2, {
    ...piReply,
    content: [{ type: "toolCall", id: `c1|${"x".repeat(400)}`, name: "bash", arguments: { command: "make" } }],
  }),
  piEntry(3, {
    role: "toolResult",
    toolCallId: `c1|${"x".repeat(400)}`,
    toolName: "bash",
    isError: true,
    content: [{ text: "no rule\n\nCommand exited with code 2" }],
  }),
]

sandbox.write("gemini/.project_root", "/r/shop")
const HOSTS = [
  { host: "gemini", format: GeminiTranscript.format, file: "gemini/chats/session.jsonl", lines: GEMINI },
  { host: "copilot", format: CopilotTranscript.format, file: "c1/events.jsonl", lines: COPILOT },
  { host: "pi", format: PiTranscript.format, file: "pi.jsonl", lines: PI },
] as const

describe.each([...HOSTS])("$host's transcript", ({ format, file, lines }) => {
  const whole = async (text = jsonl(lines), options?: Transcript.Options) =>
    (await read(format, sandbox.write(file, text), options)).events

  test("gives the prompt, the usage and the call once, without the host's wrapping", async () => {
    const events = await whole()
    expect(Schema.is(Event.List)(JSON.parse(JSON.stringify(events)))).toBe(true)
    expect(ofType(events, "prompt")).toMatchObject([{ text: "build it", directory: "/r/shop" }])
    expect(ofType(events, "step.end")).toMatchObject([
      { tokens: { input: 400, cache_read: 600, cache_write: 0, output: 50 } },
    ])
    const [start, end] = [ofType(events, "tool.start")[0]!, ofType(events, "tool.end")[0]!]
    expect(start).toMatchObject({ call: end.call, input: { command: "make" } })
    expect(end).toMatchObject({ output: "no rule", exit: 2 })
    expect(new Set(events.map(({ id }) => id)).size).toBe(events.length)
  })

  test("gives the same steps when only usage is asked for", async () => {
    expect(await whole(jsonl(lines), { detail: "usage" })).toEqual(ofType(await whole(), "step.end"))
  })

  test("reads the same with a BOM, CRLF, blank lines and a torn last line", async () => {
    expect(await whole(`\uFEFF${jsonl(lines).replaceAll("\n", "\r\n\r\n")}{"type":"mess`)).toEqual(await whole())
  })

  test("reads the same wherever a read stops, and keeps no secret in between", async () => {
    const [text, expected] = [jsonl(lines), await whole()]
    const property = asyncProperty(nat(text.length), async (cut) => {
      const path = sandbox.write(file, text.slice(0, cut))
      const first = await read(format, path)
      const cursor = first.cursor && JSON.stringify(first.cursor)
      expect(cursor ?? "").not.toContain("pw-test-4471")
      appendFileSync(path, text.slice(cut))
      const rest = await read(format, path, { cursor: cursor && JSON.parse(cursor) })
      expect([...first.events, ...rest.events]).toEqual(expected)
    })
    await assert(property, { seed: 5, numRuns: 60 })
  })

  test("gives valid events whatever takes the place of a field", async () => {
    const odd = constantFrom<unknown>(null, -1, 1.5, true, "", [], [null], {}, [[{}]])
    const property = asyncProperty(nat(150), odd, async (place, value) => {
      let seen = 0
      const text = lines.map((line) =>
        JSON.stringify(line, (key, own: unknown) => (key && seen++ === place ? value : own)),
      )
      Schema.decodeUnknownSync(Event.List)(JSON.parse(JSON.stringify(await whole(text.join("\n")))))
    })
    await assert(property, { seed: 5, numRuns: 400 })
  })
})

describe("Gemini CLI", () => {
  const afterTool = (path: string, tool_response: object) => ({
    payload: {
      session_id: "g1",
      cwd: "/r/shop",
      transcript_path: path,
      hook_event_name: "AfterTool",
      tool_name: geminiCall.name,
      tool_input: geminiCall.args,
      tool_response,
    },
  })

  test("a hook gives a call the IDs that the transcript will", async () => {
    const path = sandbox.write("gemini/chats/live.jsonl", jsonl(GEMINI.slice(0, 6)))
    const live = GeminiDialect.dialect.read(
      afterTool(path, { llmContent: shown("no rule\nExit Code: 2\nProcess Group PGID: 71") }),
    )!
    appendFileSync(path, jsonl(GEMINI.slice(6)))
    const { events } = await read(GeminiTranscript.format, path)
    expect(live.events.map(({ id }) => id)).toEqual(events.map(({ id }) => id))
    expect(live.events.at(-1)).toMatchObject({ output: "no rule", exit: 2 })
  })

  test("a sub-agent's call is its own, though the hook names the parent", () => {
    const path = sandbox.write("gemini/chats/parent.jsonl", jsonl(GEMINI.slice(0, 5)))
    sandbox.write(join("gemini", "chats", "g1", "child.jsonl"), jsonl(GEMINI.slice(0, 6)))
    expect(GeminiDialect.dialect.read(afterTool(path, {}))?.origin).toMatchObject({ session: "child", parent: "g1" })
  })

  test("an end that is told three times is one, and one after more work is another", () => {
    const path = sandbox.write("gemini/chats/ending.jsonl", jsonl(GEMINI.slice(0, 5)))
    const payload = { ...afterTool(path, {}).payload, hook_event_name: "SessionEnd" }
    const endId = () => GeminiDialect.dialect.read({ payload })!.events[0]!.id
    const first = endId()
    appendFileSync(path, jsonl([{ $set: { summary: "Build" } }]))
    expect(endId()).toBe(first)
    appendFileSync(path, jsonl(GEMINI.slice(5)))
    expect(endId()).not.toBe(first)
  })

  test("a full disk stays the host's to report", () => {
    expect(
      GeminiDialect.dialect.read(afterTool("none", { error: { type: "no_space_left", message: "full" } }))?.moment,
    ).toBe("none")
  })

  test("a command's own words are not taken for the footer", () => {
    const result = GeminiResult.of(
      "run_shell_command",
      shown("Signal: weak\nExit Code: 1\nProcess Group PGID: 9"),
      undefined,
    )
    expect(result).toEqual({ output: "Signal: weak", exit: 1 })
  })
})

describe("Copilot CLI", () => {
  const events = async (lines: readonly unknown[]) =>
    (await read(CopilotTranscript.format, sandbox.write("c1/events.jsonl", jsonl(lines)))).events

  test("a call that a hook saw keeps the hook's IDs, and one that was refused is added", async () => {
    const live = CopilotDialect.dialect.read({ event: "postToolUse", payload: copilotHook })!
    const all = await events(COPILOT)
    expect(all.filter(({ type }) => type.startsWith("tool."))).toMatchObject([
      ...live.events,
      { call: "b" },
      { call: "b", error: "denied" },
    ])
    expect(ofType(all, "end")).toMatchObject([{ reason: "run" }])
  })

  test("without records of requests, a resumed session adds only what its totals gained", async () => {
    const all = await events(
      copilotLines([
        copilotStart,
        shutdown(2),
        ["session.resume", {}],
        shutdown(3),
        ["session.resume", {}],
        shutdown(3),
      ]),
    )
    expect(ofType(all, "step.end").map(({ tokens }) => tokens.output)).toEqual([100, 50])
  })

  test("a sub-agent is a child session", async () => {
    const all = await events(copilotLines([copilotStart, ["session.usage_record", { usage: usage(1) }, "sub"]]))
    expect(all).toMatchObject([{ type: "step.end", session: "sub", parent: "c1" }])
  })
})

describe("Pi", () => {
  test("a fork pays only for what it adds, compaction included", async () => {
    const fork = { type: "session", id: "p2", cwd: "/r/shop", timestamp: time(10), parentSession: "p1.jsonl" }
    const compaction = {
      type: "compaction",
      id: "e12",
      timestamp: time(12),
      usage: { input: 7, output: 1, cost: { total: 0.5 } },
    }
    const path = sandbox.write("fork.jsonl", jsonl([fork, ...PI.slice(1), piEntry(11, piReply), compaction]))
    expect((await read(PiTranscript.format, path)).events).toMatchObject([
      { type: "step.end", session: "p2", model: "acme/org/m:1", cost: undefined },
      { type: "step.end", purpose: "compaction", cost: 0.5 },
      { type: "compaction" },
    ])
  })
})
