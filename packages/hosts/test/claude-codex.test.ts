import { afterAll, describe, expect, test } from "bun:test"
import { appendFileSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Event } from "@tenure/schema/event"
import { Schema } from "effect"
import { array, assert, asyncProperty, constantFrom, dictionary, jsonValue, nat, property, string } from "fast-check"
import { Claude } from "../src/claude/claude"
import { Codex } from "../src/codex/codex"
import { HookCommand } from "../src/hook/hook-command"
import { Sandbox } from "../src/rehearsal/sandbox"
import { Lines } from "../src/transcript/lines"
import { Transcript } from "../src/transcript/transcript"

const sandbox = Sandbox.create()
afterAll(() => sandbox[Symbol.asyncDispose]())

const [claude, codex] = [Claude.adapter.transcript!, Codex.adapter.transcript!]
const timestamp = "2027-01-04T10:00:00.000Z"
const jsonl = (lines: readonly object[]) => lines.map((line) => `${JSON.stringify({ timestamp, ...line })}\n`).join("")
const steps = (events: readonly Event.Info[]) => events.filter((event) => event.type === "step.end")

async function read(format: Transcript.Format, path: string, options?: Transcript.Options) {
  const batches = await Array.fromAsync(Transcript.read(format, path, options))
  return {
    events: batches.flatMap((batch) => batch.events),
    skipped: batches.reduce((sum, batch) => sum + batch.skipped, 0),
    cursor: batches.at(-1)?.cursor ?? options?.cursor,
  }
}
const readText = (format: Transcript.Format, text: string, options?: Transcript.Options) =>
  read(format, sandbox.write("t.jsonl", text), options)

const said = (type: string, message: object, more = {}) => ({ type, sessionId: "s", cwd: "/r", message, ...more })
const usage = { input_tokens: 20, output_tokens: 5 }
const CLAUDE = [
  { type: "queue-operation", content: "fix é" },
  said("user", { content: "fix é" }, { promptId: "p1" }),
  said("assistant", { id: "m1", model: "claude-x", usage, content: [{ type: "text", text: "hm" }] }),
  said("assistant", {
    id: "m1",
    model: "claude-x",
    usage,
    content: [{ type: "tool_use", id: "c1", name: "Bash", input: { command: "make" } }],
  }),
  said(
    "user",
    { content: [{ type: "tool_result", tool_use_id: "c1", is_error: true, content: "Exit code 2\nno rule" }] },
    { cwd: "/r/sub" },
  ),
  said("assistant", { id: "m2", model: "<synthetic>", usage }),
  said("user", { content: "<command-name>/compact</command-name>" }, { promptId: "p2" }),
  { type: "system", subtype: "compact_boundary", uuid: "u9", sessionId: "s" },
  said("user", { content: "The story so far" }, { promptId: "p2", isCompactSummary: true }),
]

const item = (payload: object) => ({ type: "response_item", payload })
const note = (payload: object) => ({ type: "event_msg", payload })
const meta = (id: string, more = {}) => ({ type: "session_meta", payload: { id, cwd: "/r", ...more } })
const counted = (total: object, last?: object) =>
  note({ type: "token_count", info: { total_token_usage: total, last_token_usage: last } })
const CODEX = [
  meta("s", { source: "exec" }),
  { type: "turn_context", payload: { turn_id: "t1", model: "gpt-x" } },
  note({ type: "item_completed", item: { type: "UserMessage", content: [{ type: "text", text: "fix é" }] } }),
  item({ type: "function_call", call_id: "c1", name: "exec_command", arguments: '{"cmd":"make"}' }),
  { type: "token_usage_record", payload: { response_id: "r1", usage } },
  note({
    type: "item_completed",
    item: { type: "CommandExecution", id: "c1", exit_code: 2, aggregated_output: "no rule" },
  }),
  item({
    type: "function_call_output",
    call_id: "c1",
    output: "Chunk ID: 1\nProcess exited with code 2\nOutput:\nno rule",
  }),
  counted(usage),
  note({ type: "turn_aborted" }),
]

describe.each([
  { adapter: Claude.adapter, lines: CLAUDE, last: "compaction" },
  { adapter: Codex.adapter, lines: CODEX, last: "turn.end" },
])("$adapter.name", ({ adapter, lines, last }) => {
  const format = adapter.transcript!

  test("a transcript gives each event once, and the hooks give the same IDs", async () => {
    const { events, skipped } = await readText(format, jsonl(lines))
    const types: string[] = events.map(({ type }) => type)
    expect(types).toHaveLength(5)
    expect(types).toEqual(expect.arrayContaining([last, "prompt", "step.end", "tool.start", "tool.end"]))
    expect(events.find(({ type }) => type === "tool.end")).toMatchObject({
      exit: 2,
      directory: "/r",
      at: Date.parse(timestamp),
    })
    expect([skipped, events.every(Schema.is(Event.Info))]).toEqual([0, true])
    expect((await readText(format, jsonl(lines), { detail: "usage" })).events).toEqual(steps(events))

    const common = {
      session_id: "s",
      cwd: "/r",
      prompt_id: "p1",
      turn_id: "t1",
      tool_name: "Bash",
      tool_use_id: "c1",
      prompt: "fix é",
    }
    const live = ["UserPromptSubmit", "PostToolUse"].flatMap(
      (hook_event_name) => adapter.hooks!.read({ payload: { ...common, hook_event_name } })!.events,
    )
    expect(live).toHaveLength(3)
    expect(events.map(({ id }) => id)).toEqual(expect.arrayContaining(live.map(({ id }) => id)))
  })

  test("however a file is split into reads, its events are the same", async () => {
    const bytes = Buffer.from(jsonl(lines))
    const whole = await readText(format, bytes.toString())
    const splits = asyncProperty(array(nat(bytes.length), { maxLength: 4 }), async (cuts) => {
      const path = sandbox.write("t.jsonl", "")
      const events: Event.Info[] = []
      let cursor: Transcript.Cursor | undefined
      for (const end of [...cuts.sort((a, b) => a - b), bytes.length]) {
        writeFileSync(path, bytes.subarray(0, end))
        const part = await read(format, path, { cursor })
        events.push(...part.events)
        cursor = part.cursor && JSON.parse(JSON.stringify(part.cursor))
      }
      expect(events).toEqual(whole.events)
    })
    await assert(splits, { seed: 5, numRuns: 150 })
  })

  test("a BOM, CRLF, blank and torn lines and compression change nothing", async () => {
    const { events } = await readText(format, jsonl(lines))
    const rough = `\uFEFF${jsonl(lines).replaceAll("\n", "\r\n\r\n")}not json\n{"type":"assis`
    expect(await readText(format, rough)).toMatchObject({ events, skipped: 2 })
    const packed = join(sandbox.project, "t.jsonl.zst")
    writeFileSync(packed, Bun.zstdCompressSync(jsonl(lines)))
    expect((await read(format, packed)).events).toEqual(events)
  })

  test("no value in a line or a payload makes the reader throw", async () => {
    const keys = [
      ...new Set(JSON.stringify(lines).match(/\w+(?=":)/g)!),
      "tool_input",
      "tool_response",
      "error",
      "prompt",
      "agent_id",
    ]
    const changes = dictionary(constantFrom(...keys), jsonValue({ maxDepth: 2 }), { maxKeys: 3 })
    const events = constantFrom("UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop")
    const survives = property(constantFrom<object>(...lines), changes, events, (line, change, hook_event_name) => {
      const changed = JSON.parse(JSON.stringify(line), (key, value) =>
        Object.hasOwn(change, key) ? change[key] : value,
      )
      format.events(changed, format.begin("t.jsonl"), "all")
      adapter.hooks!.read({
        payload: { session_id: "s", cwd: "/r", tool_name: "t", tool_use_id: "c", hook_event_name, ...change },
      })
    })
    await assert(survives, { seed: 5, numRuns: 2000 })
  })

  test("no reply grants a permission or holds suppressOutput", () => {
    const reply = adapter.hooks!.reply(
      { payload: { hook_event_name: "PostToolUse" } },
      { context: "c", notice: "n", stop: "s" },
    )
    expect(reply).toMatchObject({ systemMessage: "n", hookSpecificOutput: { hookEventName: "PostToolUse" } })
    expect(JSON.stringify(reply)).not.toMatch(/suppressOutput|decision|allow/i)
  })
})

test("claude: a folder of the user's own by the mod's name is left alone", async () => {
  await using user = Sandbox.create()
  const target = { home: user.tenureHome, command: ["tenure"] }
  const skill = user.write(join(user.home, ".claude", "skills", "tenure", "SKILL.md"), "mine")
  expect(await Claude.adapter.install(target, user.env).catch(String)).toContain("is not Tenure's")
  await Claude.adapter.uninstall(target, user.env)
  expect(readFileSync(skill, "utf8")).toBe("mine")
})

test("codex: doctor asks for the user's approval until Codex has recorded it", async () => {
  await using user = Sandbox.create()
  const target = { home: user.tenureHome, command: ["tenure"] }
  const { changed, steps } = await Codex.adapter.install(target, user.env)
  expect((await Codex.adapter.doctor(target, user.env)).problems).toEqual(steps)
  expect(steps.join()).toContain("trust")
  const events =
    "session_start pre_tool_use user_prompt_submit permission_request post_tool_use subagent_start stop session_end".split(
      " ",
    )
  const approvals = events.map(
    (event) => `[hooks.state.${JSON.stringify(`${changed[0]}:${event}:0:0`)}]\ntrusted_hash = "sha256:1"\n`,
  )
  user.write(join(user.home, ".codex", "config.toml"), approvals.join(""))
  expect(await Codex.adapter.doctor(target, user.env)).toEqual({ installed: true, problems: [] })
})

test("claude: a fork's copy of a request has the ID of the original", async () => {
  const reply = (sessionId: string, id: string) => said("assistant", { id, usage }, { sessionId })
  const ids = async (id: string) =>
    steps((await readText(claude, jsonl([reply("a", id), reply("a", "x"), reply("b", id)]))).events).map(
      (step) => step.id,
    )
  expect(new Set(await ids("msg_01XFDUDYJgAACzvnptvVoYEL")).size).toBe(2)
  // Such an ID is a counter, which starts anew in each session.
  expect(new Set(await ids("msg_1")).size).toBe(3)
})

test("codex: a fork is charged neither for the turns that it replays nor for the total that it inherits", async () => {
  const [older, own, newer] = ["0100", "0200", "0300"].map((time) => `0000${time}-0000-7000-8000-000000000000`)
  const turn = (turn_id?: string) => note({ type: "task_started", turn_id })
  const replaying = [
    meta(own!, { forked_from_id: "p" }),
    turn(older),
    counted({ input_tokens: 400 }),
    turn(newer),
    counted({ input_tokens: 650 }),
  ]
  const inheriting = [
    meta(own!, { forked_from_id: "p" }),
    turn(newer),
    counted({ input_tokens: 650 }, { input_tokens: 250 }),
  ]
  for (const lines of [replaying, inheriting])
    expect((await readText(codex, jsonl(lines))).events).toMatchObject([{ tokens: { input: 250 } }])
})

test("codex: older results and refused calls are read too", async () => {
  const outputs = [
    '{"output":"boom","metadata":{"exit_code":1}}',
    "Exit code: 3\nWall time: 1 seconds\nOutput:\nboom",
    "apply_patch verification failed: no file",
  ]
  const { events } = await readText(
    codex,
    jsonl(outputs.map((output, at) => item({ type: "function_call_output", call_id: `c${at}`, output }))),
  )
  expect(events).toMatchObject([{ output: "boom", exit: 1 }, { output: "boom", exit: 3 }, { error: true }])
})

test("a line past the limit is skipped, and the next one is read", async () => {
  const path = sandbox.write("long.jsonl", "x".repeat(3 * 2 ** 20))
  appendFileSync(path, "\nshort\n")
  const lines = (await Array.fromAsync(Lines.from(path, 0, 2 ** 20))).flatMap((chunk) => chunk.lines)
  expect(lines.map((line) => line?.toString())).toEqual([undefined, "short"])
})

test.skipIf(process.platform === "win32")("any path reaches the hook unchanged through a shell", async () => {
  const survives = property(string({ minLength: 1 }), (word) => {
    expect(Bun.spawnSync(["sh", "-c", HookCommand.line(["printf", "%s", word])]).stdout.toString()).toBe(word)
  })
  await assert(survives, { seed: 5, numRuns: 60 })
})

test.each(["linux", "win32"] as const)("on %s a hook's command holds nothing that reads as a variable", (platform) => {
  const home = "/home/$USER/${HOME:-x}/$1"
  const line = HookCommand.line(HookCommand.words({ home, command: [`${home}/tenure`] }, "gemini"), platform)
  expect(line).not.toMatch(/\$[\w{]/)
  expect(HookCommand.isIn({ command: line }, "gemini")).toBe(true)
})
