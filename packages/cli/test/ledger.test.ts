import { Database } from "bun:sqlite"
import { expect, test } from "bun:test"
import { appendFileSync, mkdirSync, readFileSync, renameSync, symlinkSync, utimesSync } from "node:fs"
import { dirname, join } from "node:path"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { PlanStore } from "@tenure/client/link/plan-store"
import { Spool } from "@tenure/client/link/spool"
import { Csv } from "../src/csv"
import { until, users } from "./user"

const newUser = users()
type User = ReturnType<typeof newUser>

const NOON = Date.parse("2026-12-01T12:00:00Z")
const time = (seconds: number) => new Date(NOON + seconds * 1000).toISOString()
const jsonl = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("")

function append(user: User, path: string, text: string): string {
  const file = join(user.root, path)
  mkdirSync(dirname(file), { recursive: true })
  appendFileSync(file, text)
  return file
}

/** The service may remove a file between its listing and its reading. */
function contentOf(file: string): Buffer {
  try {
    return readFileSync(file)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return Buffer.alloc(0)
    throw error
  }
}

const transcript = (session: string) => `.claude/projects/shop/${session}.jsonl`
const claude = (cwd: string, sessionId: string) => {
  let second = 0
  const line = (type: string, message: object) => ({
    type,
    sessionId,
    cwd,
    uuid: `u${second}`,
    timestamp: time(second++),
    message,
  })
  const answer = (id: string, usage: object, content: object[] = [], model = "claude-sonnet-4-5") =>
    line("assistant", { id, model, usage, content })
  return {
    answer,
    prompt: (content: string) => line("user", { content }),
    shell: (command: string, content: string, is_error = false) => {
      const id = `call${second}`
      return [
        answer(`m${second}`, { input_tokens: 1000, output_tokens: 10 }, [
          { type: "tool_use", id, name: "Bash", input: { command } },
        ]),
        line("user", { content: [{ type: "tool_result", tool_use_id: id, content, is_error }] }),
      ]
    },
  }
}

const rollout = (id: string) => `.codex/sessions/2026/12/01/rollout-2026-12-01T12-00-00-${id}.jsonl`
const meta = (id: string, second: number, more: object = {}) => [
  { timestamp: time(second), type: "session_meta", payload: { id, cwd: "/shop", timestamp: time(second), ...more } },
  { timestamp: time(second), type: "turn_context", payload: { model: "gpt-5" } },
]
const tokenCount = (second: number, total_token_usage: object) => ({
  timestamp: time(second),
  type: "event_msg",
  payload: { type: "token_count", info: { total_token_usage } },
})

const bySession = async (user: User) => {
  await user.json(["import"])
  return Object.fromEntries(
    (await user.json(["report", "--by", "session"])).rows.map((row: { key: string }) => [row.key, row]),
  )
}

test("Claude Code: one request over three lines and two reads, and both kinds of cache write", async () => {
  const user = newUser()
  const { answer } = claude("/shop", "a")
  const usage = (output_tokens: number) => ({ input_tokens: 20, output_tokens })
  append(user, transcript("a"), jsonl([answer("m1", usage(2)), answer("m1", usage(2))]))
  const cache_creation = { ephemeral_1h_input_tokens: 8000, ephemeral_5m_input_tokens: 2000 }
  append(
    user,
    transcript("b"),
    jsonl([claude("/shop", "b").answer("m1", { cache_creation_input_tokens: 10_000, cache_creation })]),
  )
  expect(await user.json(["import"])).toMatchObject({ sessions: 2, read: 2 })
  expect(await user.json(["import"])).toMatchObject({ sessions: 0, read: 0 })
  append(user, transcript("a"), jsonl([answer("m1", usage(310))]))
  expect(await bySession(user)).toMatchObject({
    a: { requests: 1, tokens: { input: 20, output: 310 } },
    b: { cost: 0.0555 },
  })
})

test("Codex: repeated totals, a fork's copies, and cached and reasoning tokens", async () => {
  const user = newUser()
  const totals = (from: number, ...inputs: number[]) =>
    inputs.map((input_tokens, index) => tokenCount(from + index, { input_tokens }))
  append(user, rollout("repeats"), jsonl([...meta("repeats", 0), ...totals(1, 1000, 1000, 1000, 2500)]))
  append(user, rollout("parent"), jsonl([...meta("parent", 0), ...totals(1, 150, 400)]))
  await user.json(["import"])
  append(
    user,
    rollout("child"),
    jsonl([...meta("child", 60, { forked_from_id: "parent" }), ...totals(90_000, 150, 400, 650)]),
  )
  const usage = { input_tokens: 1000, cached_input_tokens: 600, output_tokens: 200, reasoning_output_tokens: 150 }
  append(user, rollout("cached"), jsonl([...meta("cached", 0), tokenCount(1, usage)]))
  expect(await bySession(user)).toMatchObject({
    repeats: { requests: 2, tokens: { input: 2500 } },
    parent: { tokens: { input: 400 } },
    child: { tokens: { input: 250 } },
    cached: { tokens: { input: 400, cache_read: 600, output: 200 } },
  })
})

test("a BOM, CRLF, blank lines and a torn line change nothing, and what is unreadable is named", async () => {
  const user = newUser()
  const lines = (session: string) => {
    const { prompt, answer } = claude("/shop", session)
    return jsonl([answer("m1", { input_tokens: 7 }), prompt("go"), answer("m2", { input_tokens: 9 })])
  }
  append(user, transcript("clean"), lines("clean"))
  const last = jsonl([claude("/shop", "rough").answer("m3", { input_tokens: 100 })])
  const rough = append(
    user,
    transcript("rough"),
    `\uFEFF${lines("rough").replaceAll("\n", "\r\n\r\n")}${last.slice(0, 40)}`,
  )
  const broken = append(user, ".local/share/opencode/opencode.db", "not a database, though it is long enough to be one")
  const { out, code } = await user.run(["import"])
  expect(code).toBe(0)
  expect(out).toContain(`Skipped 1 torn or unknown line in ${rough}`)
  expect(out).toContain(`Could not read ${broken}: file is not a database`)
  const same = { turns: 1, tokens: { input: 16 } }
  expect(await user.json(["sessions"])).toMatchObject([same, same])
  append(user, transcript("rough"), last.slice(40))
  expect(await bySession(user)).toMatchObject({ rough: { requests: 3, tokens: { input: 116 } } })
})

test("lines with the fewest fields count, and so does Claude Code's older folder", async () => {
  const user = newUser()
  const bare = (second: number) => ({ timestamp: time(second), message: { usage: { input_tokens: 5 } } })
  append(user, transcript("bare"), jsonl([bare(1), bare(2)]))
  const early = jsonl([claude("/shop", "early").answer("m1", { input_tokens: 7 })])
  append(user, ".config/claude/projects/shop/early.jsonl", early)
  const last = (second: number) => ({
    timestamp: time(second),
    type: "event_msg",
    payload: { type: "token_count", info: { last_token_usage: { input_tokens: 11 } } },
  })
  append(user, rollout("untotalled"), jsonl([...meta("untotalled", 0), last(1), last(2)]))
  expect(await bySession(user)).toMatchObject({
    bare: { requests: 2, tokens: { input: 10 } },
    early: { tokens: { input: 7 } },
    untotalled: { requests: 2, tokens: { input: 22 } },
  })
})

test("a linked folder is read, and one that cannot be listed is named without ending the import", async () => {
  const user = newUser()
  const lines = (session: string) => jsonl([claude("/shop", session).answer("m1", { input_tokens: 7 })])
  const projects = dirname(dirname(append(user, transcript("here"), lines("here"))))
  symlinkSync(dirname(append(user, "disk/away.jsonl", lines("away"))), join(projects, "linked"), "junction")
  const source = append(user, ".gemini/tmp", "a file where a folder should be")
  expect(await user.json(["import"])).toMatchObject({ sessions: 2, unreadable: [{ source }] })
})

test("a misspelt kind of price is refused, not left at its default", async () => {
  const { code, err } = await newUser().run([
    "config",
    "set",
    "prices",
    '{"m": {"input": 3, "output": 9, "cacheRead": 1}}',
  ])
  expect(code).not.toBe(0)
  expect(err).toContain("cacheRead")
})

test("turns and calls that an import has not read are unknown, never too few, and it says so", async () => {
  const user = newUser()
  const { prompt, shell } = claude("/shop", "old")
  const old = append(user, transcript("old"), jsonl([prompt("go"), ...shell("ls", "a")]))
  // A later transcript takes up all that is read in detail.
  append(user, transcript("large"), jsonl([{ type: "note", text: "x".repeat(11e6) }]))
  const age = (file: string) => utimesSync(file, 1, 1)
  const counts = async () => {
    const [{ turns, calls }] = await user.json(["sessions"])
    return [turns, calls]
  }
  age(old)
  expect((await user.run(["import"])).out).toContain("For 1 of 2 transcripts, only tokens and cost were read")
  expect(await counts()).toEqual([undefined, undefined])
  expect((await user.run(["sessions"])).out).toMatch(/ \? +\? /)
  expect((await user.run(["report"])).out).toContain("only waste of caches is complete")
  await user.json(["import", "--full"])
  expect(await counts()).toEqual([1, 1])
  expect(await user.json(["import"])).toMatchObject({ usage_only: 0 })

  const moved = old.replace("old.jsonl", "moved.jsonl")
  renameSync(old, moved)
  await user.json(["import"])
  expect(await counts()).toEqual([1, 1])
  appendFileSync(moved, jsonl([prompt("again"), ...shell("pwd", "/shop")]))
  age(moved)
  expect(await user.json(["import"])).toMatchObject({ usage_only: 1 })
  expect(await counts()).toEqual([undefined, undefined])
  await user.json(["import", "--full"])
  expect(await counts()).toEqual([2, 2])
})

test("an import seeds the miner and the tools, and makes a side call only when asked", async () => {
  const detours = (user: User) => {
    const { prompt, shell, answer } = claude(user.project, "a")
    const lines = [
      prompt("run the tests"),
      ...shell("python -m pytest", "Exit code 127\nbash: python: command not found", true),
      ...shell("python3 -m pytest", "3 passed"),
      ...shell("go test ./...", "Exit code 1\napi/client.go:4:2: package shop/pb is not in std", true),
      ...shell("make tools", "ok"),
      ...shell("make proto", "ok"),
      ...shell("go test ./...", "ok"),
      answer("last", {}, [{ type: "tool_use", id: "w", name: "WebFetch", input: {} }]),
    ]
    append(user, transcript("a"), jsonl(lines))
  }
  const [frugal, generous] = [newUser(), newUser()]
  detours(frugal)
  detours(generous)
  await frugal.json(["import"])
  expect(JSON.stringify(await frugal.json(["facts"]))).toContain("python3")
  expect(await frugal.json(["tools"])).toMatchObject([{ name: "Bash" }, { name: "WebFetch", state: "shown" }])
  expect(await frugal.json(["side-calls"])).toEqual([])
  await generous.json(["import", "--side-calls"])
  expect(await generous.json(["side-calls"])).toMatchObject([{ purpose: "proposer" }])
})

test("days follow the user's time zone, and users' text stays text", async () => {
  const user = newUser()
  const { answer } = claude("=cmd|'/c calc'!A1", "a")
  append(user, transcript("a"), jsonl([answer("m1", { input_tokens: 5 }, [], "odd\u202emodel")]))
  await user.json(["import"])
  expect((await user.json(["report"], { TZ: "Pacific/Auckland" })).rows[0].key).toBe("2026-12-02")
  expect((await user.json(["report"], { TZ: "America/Chicago" })).rows[0].key).toBe("2026-12-01")
  expect((await user.run(["report"], { TZ: "America/Chicago" })).out).toContain("DAY (AMERICA/CHICAGO)")
  expect((await user.run(["report", "project", "--csv"])).out).toBe(
    "project,requests,input,cache_read,cache_write,output,cost,known_cost,unpriced_requests\n'=cmd|'/c calc'!A1,1,5,0,0,0,,0,1\n",
  )
  const { out } = await user.run(["report", "--by", "model"])
  expect(out).toMatch(/odd\\u202emodel .* unknown/)
  expect(out).not.toContain("\u202e")
})

test("a CSV cell is never a formula or an escape code", () => {
  expect(Csv.render([["=1", " +1", "-x", "@a", "\t=1", "a;=1", 'say "x", y', "\u001b[2J", -1, undefined]])).toBe(
    `'=1,' +1,'-x,'@a,' =1,"a;=1","say ""x"", y",\\u001b[2J,-1,\n`,
  )
})

test.each(["session", "project"])(
  "a forgotten %s is in none of Tenure's files, and does not come back",
  async (what) => {
    const user = newUser()
    const [session, words] = ["doomed-session", "doomed-words"]
    const { prompt, shell } = claude(user.project, session)
    const detour = [
      ...shell("python x.py", `Exit code 127\n${words}\nbash: python: command not found`, true),
      ...shell("python3 x.py", words),
    ]
    const file = append(user, transcript(session), jsonl([prompt(words), ...detour]))
    append(user, transcript("other"), jsonl(claude("/other", "other").shell("ls", "a")))
    await user.json(["import"])
    const { url, token } = DaemonFile.read(user.home)!
    const hook = {
      hook_event_name: "UserPromptSubmit",
      session_id: session,
      cwd: user.project,
      transcript_path: file,
      prompt: words,
    }
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" }
    expect((await fetch(`${url}/api/hook/claude`, { method: "POST", headers, body: JSON.stringify(hook) })).ok).toBe(
      true,
    )
    const origin = { host: "claude", session, directory: user.project }
    PlanStore.create(user.home, console.error).keep(origin, { system: words })
    Spool.setAside(user.home, JSON.stringify({ ...origin, text: words }), "test")
    Spool.write(user.home, [{ ...origin, id: "late", type: "prompt", text: words, at: Date.now() }])

    const marks = what === "project" ? [session, words, user.project] : [session, words]
    const holders = () =>
      [...new Bun.Glob("**").scanSync(user.home)].filter((name) =>
        marks.some((mark) => contentOf(join(user.home, name)).includes(mark)),
      )
    await until(() => holders().some((name) => name.startsWith("plans")))
    expect(await user.json(what === "project" ? ["forget", "--project", "."] : ["forget", session])).toMatchObject({
      sessions: 1,
    })
    expect(holders()).toEqual([])
    await user.run(["stop"])
    append(user, transcript(session), "\n")
    expect(Object.keys(await bySession(user))).toEqual(["other"])
    expect(holders()).toEqual([])
  },
)

test("opencode's database is left as it was", async () => {
  const user = newUser()
  const file = append(user, ".local/share/opencode/opencode.db", "")
  const database = new Database(file)
  database.run(`CREATE TABLE session_v2 (id, parent_id, directory, time_created);
    CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data);
    INSERT INTO session_v2 VALUES ('s', NULL, '/shop', ${NOON});
    INSERT INTO session_message VALUES ('m1', 's', 'assistant', 1, ${NOON}, ${NOON}, '{"tokens": {"inp'),
      ('m2', 's', 'assistant', 2, ${NOON}, ${NOON}, '{"cost": 2, "tokens": {"input": 1, "output": 2, "reasoning": 3}}')`)
  database.close()
  const before = readFileSync(file)
  expect(await user.json(["import", "opencode"])).toMatchObject({
    skipped: [{ lines: 1 }],
    total: { cost: 2, tokens: { output: 5 } },
  })
  expect(readFileSync(file)).toEqual(before)
})
