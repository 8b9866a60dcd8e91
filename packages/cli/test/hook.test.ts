import { expect, test } from "bun:test"
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Spool } from "@tenure/client/link/spool"
import { Exchange } from "@tenure/hosts/hook/exchange"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { World } from "./e2e/world"

const jsonl = (lines: readonly object[]) =>
  lines.map((line) => `${JSON.stringify({ timestamp: new Date(), ...line })}\n`).join("")

function setUp() {
  const world = World.create()
  const { sandbox } = world
  const transcript = (session: string) => join(sandbox.root, `${session}.jsonl`)
  const payload = (hook_event_name: string, session_id: string, more = {}) =>
    JSON.stringify({
      hook_event_name,
      session_id,
      cwd: sandbox.project,
      transcript_path: transcript(session_id),
      ...more,
    })
  async function post(host: string, body: string) {
    await world.client()
    const { url, token } = DaemonFile.read(sandbox.tenureHome)!
    const response = await fetch(`${url}/api/hook/${host}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body,
    })
    return { status: response.status, body: await response.text() }
  }
  return {
    ...world,
    payload,
    post,
    hook: (host: string, stdin: string, env = {}) => world.tenure(["hook", host], { stdin, env }),
    write: (session: string, ...lines: object[]) => appendFileSync(transcript(session), jsonl(lines)),
    reply: (id: string, usage: object, sessionId = "s") => ({
      type: "assistant",
      sessionId,
      cwd: sandbox.project,
      message: { id, model: "claude-sonnet-4-20250514", usage },
    }),
    meta: (id: string, more = {}) => ({ type: "session_meta", payload: { id, cwd: sandbox.project, ...more } }),
    requests: async () =>
      (await (await world.client()).session.list({}))
        .map(({ id, tokens }) => [id, tokens.input] as const)
        .sort(([a], [b]) => a.localeCompare(b)),
  }
}

const counted = (total_token_usage: object) => ({
  type: "event_msg",
  payload: { type: "token_count", info: { total_token_usage } },
})

test("Claude Code's lines of one message are one request, also when the last comes in a later read", async () => {
  await using world = setUp()
  world.write("s", ...[2, 2].map((output_tokens) => world.reply("m1", { input_tokens: 20, output_tokens })))
  await world.post("claude", world.payload("Stop", "s"))
  world.write("s", world.reply("m1", { input_tokens: 20, output_tokens: 310 }))
  // No hook tells of it: the hand-over reads it first.
  await (await world.client()).handover.now({ host: "claude", session: "s" })
  expect(await world.session("s")).toMatchObject({ state: "handed_over", tokens: { input: 20, output: 310 } })

  const usage = { cache_creation_input_tokens: 10_000, cache_creation: { ephemeral_1h_input_tokens: 8000 } }
  world.write("hour", world.reply("m1", usage, "hour"))
  await world.post("claude", world.payload("SessionEnd", "hour"))
  expect((await world.session("hour"))!.cost).toBeCloseTo(0.0555, 6)
})

test("Codex's running totals count by their growth, and a fork by its own part", async () => {
  await using world = setUp()
  const totals = (...inputs: number[]) => inputs.map((input_tokens) => counted({ input_tokens }))
  world.write("again", world.meta("again"), ...totals(1000, 1000, 1000, 2500))
  world.write("parent", world.meta("parent"), ...totals(150, 400))
  world.write("child", world.meta("child", { forked_from_id: "parent" }), ...totals(150, 400, 650))
  const usage = { input_tokens: 1000, cached_input_tokens: 600, output_tokens: 200, reasoning_output_tokens: 150 }
  world.write("cached", world.meta("cached"), counted(usage))
  for (const session of ["again", "parent", "child", "cached"])
    await world.post("codex", world.payload("SessionEnd", session))
  expect(await world.requests()).toEqual([
    ["again", 2500],
    ["cached", 400],
    ["child", 250],
    ["parent", 400],
  ])
  expect((await world.session("cached"))!.tokens).toEqual({ input: 400, cache_read: 600, cache_write: 0, output: 200 })
  // Two requests and the end.
  expect(await world.handovers("again")).toMatchObject([{ events: 3 }])
})

test("a session that resumes while the service is down brings it back, and counts once", async () => {
  await using world = setUp()
  await (await world.client()).fact.add({ directory: world.sandbox.project, text: "Use the walrus script." })
  expect((await world.hook("claude", world.payload("SessionStart", "s", { source: "startup" }))).stdout).toContain(
    "walrus",
  )
  world.write("s", world.reply("m1", { input_tokens: 5000 }))
  await world.hook("claude", world.payload("SessionEnd", "s"))
  await world.tenure(["stop"])

  expect((await world.hook("claude", world.payload("SessionStart", "s", { source: "resume" }))).stdout).toBe("{}\n")
  expect(DaemonFile.readLive(world.sandbox.tenureHome)).toBeDefined()
  expect(
    (await world.hook("claude", world.payload("UserPromptSubmit", "s", { prompt_id: "p", prompt: "on" }))).stdout,
  ).toBe("{}\n")
  world.write("s", world.reply("m2", { input_tokens: 2000 }))
  await Poll.until("the new request", async () => (await world.session("s"))!.tokens.input === 7000)
  // A summary drops the text, so it is given again.
  expect((await world.hook("claude", world.payload("SessionStart", "s", { source: "compact" }))).stdout).toContain(
    "walrus",
  )
})

test("the first prompt makes up for a start that went unheard, and an unused session leaves nothing", async () => {
  await using world = setUp()
  await (await world.client()).fact.add({ directory: world.sandbox.project, text: "Use the walrus script." })
  const prompt = async (turn_id: string) =>
    (await world.post("codex", world.payload("UserPromptSubmit", "s", { turn_id, prompt: "hi" }))).body
  expect([await prompt("1"), await prompt("2")]).toEqual([expect.stringContaining("walrus"), "{}"])
  for (const event of ["SessionStart", "SessionEnd"]) await world.post("codex", world.payload(event, "unused"))
  expect(await world.session("unused")).toBeUndefined()
})

test("20 hooks at once with no service start one, lose nothing and store no secret", async () => {
  await using world = setUp()
  const call = (n: number) => ({
    tool_name: "Bash",
    tool_use_id: `c${n}`,
    tool_input: { command: "DB_PASSWORD=pw-test-4471 npm test" },
    tool_response: "ok",
  })
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, n) => world.hook("codex", world.payload("PostToolUse", "s", call(n)))),
  )
  expect(new Set(results.map(({ exit, stdout, stderr }) => `${exit} ${stdout}${stderr}`))).toEqual(new Set(["0 {}\n"]))
  const { pid } = await Poll.until("the service", () => DaemonFile.readLive(world.sandbox.tenureHome))
  await Poll.until("all calls", async () => (await world.session("s"))?.calls === 20)
  expect(DaemonFile.readLive(world.sandbox.tenureHome)!.pid).toBe(pid)
  const files = [...new Bun.Glob("**").scanSync({ cwd: world.sandbox.tenureHome, absolute: true })]
  const holds = (file: string) =>
    Bun.file(file)
      .text()
      .then(
        (text) => text.includes("pw-test-4471"),
        () => false,
      )
  expect(await Promise.all(files.map(holds))).not.toContain(true)
  expect(world.faults()).toBe("")
})

test("each of 20 hooks gives up on a service that never replies, and starts nothing", async () => {
  await using world = setUp()
  delete world.sandbox.env.TENURE_PLAN_DEADLINE_MS
  const silent = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } })
  world.sandbox.defer(() => silent.stop(true))
  const info = JSON.stringify({
    url: `http://127.0.0.1:${silent.port}`,
    token: "t",
    pid: process.pid,
    version: "0.1.0",
  })
  const file = world.sandbox.write(DaemonFile.path(world.sandbox.tenureHome), info)
  for (let n = 0; n < 20; n++) {
    const result = await world.hook(
      "codex",
      world.payload("PostToolUse", "s", { tool_name: "Bash", tool_use_id: `c${n}` }),
    )
    expect(result).toEqual({ exit: 0, stdout: "{}\n", stderr: "" })
  }
  expect([readFileSync(file, "utf8"), Spool.files(world.sandbox.tenureHome)]).toEqual([info, []])
  expect(await Bun.file(join(world.sandbox.tenureHome, "launched")).exists()).toBe(false)
  expect(existsSync(Exchange.missPath(world.sandbox.tenureHome))).toBe(true)
})

test("a noted miss lasts only until a service starts, or shows that it runs", async () => {
  await using world = setUp()
  const note = world.sandbox.write(Exchange.missPath(world.sandbox.tenureHome), "")
  await world.client()
  expect(existsSync(note)).toBe(false)
  world.sandbox.write(note, "")
  await Poll.until("the note to go", () => !existsSync(note))
})

test.skipIf(process.platform === "win32")("doctor names what keeps every hook from running", async () => {
  await using world = setUp()
  await world.json("install", "copilot")
  const doctor = async (env = {}) => (await world.tenure(["doctor"], { env })).stdout
  expect(await doctor({ TE_DISABLE: "1" })).toMatch(/FAIL +settings +TE_DISABLE/)
  await world.tenure(["stop"])
  const program = join(world.sandbox.tenureHome, "bin", "tenure")
  // The installed file is a link to the one that other tests run.
  rmSync(program)
  world.sandbox.write(program, "")
  expect(await doctor()).toMatch(/FAIL +program .*may not be run/)
  await world.json("install", "copilot")
  expect(await doctor()).toMatch(/ok +program/)
})

test("bad input gets its cause named, and never fails the host", async () => {
  await using world = setUp()
  expect(await world.post("acme", "{}")).toMatchObject({ status: 404, body: expect.stringContaining("/api/event") })
  expect(await world.post("claude", "[1]")).toMatchObject({
    status: 400,
    body: expect.stringContaining("not a JSON object"),
  })
  expect(await world.post("claude", world.payload("Stop", "x".repeat(300)))).toMatchObject({
    status: 400,
    body: expect.stringContaining("session"),
  })
  expect(await world.post("claude", world.payload("SomethingNew", "s"))).toEqual({ status: 200, body: "{}" })
  expect(await world.hook("claude", "nonsense")).toMatchObject({
    exit: 0,
    stdout: "{}\n",
    stderr: expect.stringContaining("not a JSON object"),
  })
  expect(await world.tenure(["hook"])).toMatchObject({ exit: 1, stderr: expect.stringContaining("Usage") })

  const call = (tool_use_id: string, more: object) =>
    world.payload("PostToolUse", "s", { tool_name: "Bash", tool_use_id, ...more })
  const deep = call("deep", { tool_input: "?" }).replace('"?"', `${"[".repeat(50_000)}${"]".repeat(50_000)}`)
  const bodies = [`\uFEFF${call("bom", {})}\r\n`, deep, call("large", { tool_response: "x ".repeat(10 * 2 ** 20) })]
  for (const body of bodies) expect(await world.hook("claude", body)).toEqual({ exit: 0, stdout: "{}\n", stderr: "" })
  await Poll.until("all three calls", async () => (await world.session("s"))?.calls === 3)
})

test("the host's environment reaches the session", async () => {
  await using world = setUp()
  await world.client()
  await world.hook("codex", world.payload("UserPromptSubmit", "s", { prompt: "hi" }), {
    TE_CODEX_PAID_MODEL: "small-1",
  })
  expect(await (await world.client()).sideCall.model({ host: "codex", session: "s" })).toEqual({
    model: "small-1",
    source: "codex_paid_model",
  })
})

test("a hook loads no Effect, even on its detour", async () => {
  const entrypoints = [Bun.resolveSync("@tenure/hosts/hook/entry", import.meta.dir)]
  const { metafile } = await Bun.build({ entrypoints, target: "bun", metafile: true })
  const inputs = Object.keys(metafile!.inputs)
  expect(inputs.filter((path) => path.endsWith("detour.ts"))).toHaveLength(1)
  expect(inputs.filter((path) => /node_modules.effect|cli.src/.test(path))).toEqual([])
})
