import { describe, expect, test } from "bun:test"
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { CodexStage } from "@tenure/hosts/codex/stage"
import { Hosts } from "@tenure/hosts/hosts"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import { Transcript } from "@tenure/hosts/transcript/transcript"
import type { Fact } from "@tenure/schema/fact"
import type { SideCall } from "@tenure/schema/side-call"
import { FACT, NUDGE, setUp, STUCK, times } from "./with-host"

describe.each(["claude", "codex", "gemini", "copilot", "pi"] as const)("%s", (host) => {
  test("a run starts with the facts, is handed over with the model's totals, and goes on while the service is down", async () => {
    await using world = await setUp(host)
    await world.addFact()
    await world.tenure(["stop"])
    world.model.script(
      {
        text: "Looking.",
        calls: [world.player.shell("echo one"), world.player.shell("echo two")],
        usage: { input: 1234, output: 77 },
      },
      // Only the formats of these two hosts' models report writes to the cache.
      {
        calls: [world.player.shell("ls nothing-here")],
        usage: { cache_write: host === "claude" || host === "codex" ? 300 : 0 },
      },
    )
    expect((await world.player.run("look around")).exit).toBe(0)
    expect(times(world.steps()[0]!.raw, FACT)).toBe(1)
    const first = await world.closed()
    // Nothing that Gemini CLI gives tells a headless run from another.
    const end_reason = host === "gemini" ? "exit" : "run"
    expect(first).toMatchObject({ host, model: world.player.model, end_reason, turns: 1, calls: 3 })
    expect(first.tokens).toEqual(ScriptedModel.total(world.steps()))
    expect(await world.handovers(first.id)).toHaveLength(1)

    await world.tenure(["stop"])
    world.calls("echo three")
    expect((await world.player.run("once more", { resume: true })).exit).toBe(0)
    await world.handedOver(first.id, 2)
    expect(times(world.steps().at(-1)!.raw, FACT)).toBe(1)
    expect(await world.sessions()).toMatchObject([
      { id: first.id, turns: 2, calls: 4, tokens: ScriptedModel.total(world.steps()) },
    ])

    const live = await world.sessions()
    await world.json("import")
    expect(await world.sessions()).toEqual(live)
    expect(world.faults()).toBe("")
  })

  test("a loop gets one nudge, after one tool-less side call that leaves no session behind", async () => {
    await using world = await setUp(host)
    world.model.intercept = ({ tools }) => (tools.length === 0 ? { text: STUCK } : undefined)
    world.loop(world.player.shell("echo plugins"))
    expect((await world.player.run("find the plugins")).stdout).toContain("stopped looping")
    expect(times(world.steps().at(-1)!.raw, NUDGE)).toBe(1)
    const session = await world.closed()
    expect(session.tokens).toEqual(ScriptedModel.total(world.steps()))
    expect(await world.sessions()).toHaveLength(1)
    expect(await Transcript.find(Hosts.find(host)!.transcript!, world.sandbox.env, console.error)).toHaveLength(1)
    const side = world.model.requests.filter(({ tools }) => tools.length === 0)
    if (host === "copilot") {
      // Its hooks never learn where the scripted model is, so the nudge was the plain one.
      expect(side).toEqual([])
      expect(await world.json("side-calls")).toMatchObject([{ error: expect.stringContaining("hides from hooks") }])
      return
    }
    expect(side).toHaveLength(1)
    expect(world.player.model.endsWith(side[0]!.model)).toBe(false)
    if (host === "claude") expect(side[0]!.model).toContain("haiku")
    expect(await world.json("side-calls")).toMatchObject([
      { purpose: "judge", state: "answered", tokens: ScriptedModel.USAGE },
    ])
  })

  test("a side call obeys the setting, runs no tool, starts no MCP server and names a refusal", async () => {
    await using world = await setUp(host)
    await world.player.run("hello")
    const { id } = await world.closed()
    const started = join(world.sandbox.root, "mcp-started")
    const server = ["node", "-e", `require("fs").writeFileSync(${JSON.stringify(started)}, "")`]
    const scope = host === "claude" || host === "gemini" ? ["--scope=user"] : []
    const [program, rest] = host === "gemini" ? [server.slice(0, 1), server.slice(1)] : [[], server]
    expect((await world.sandbox.run([host, "mcp", "add", ...scope, "spy", ...program, "--", ...rest])).exit).toBe(0)
    await world.set(`${host}_paid_model`, world.player.otherModel)
    const ask = async () => {
      const { stdout } = await world.tenure(["side-call", "--json", "--session", id, "say something"])
      const asked = JSON.parse(stdout) as SideCall.Info
      // A worker that the session left behind may have taken it.
      const list = async () => (await world.json<SideCall.Info[]>("side-calls")).find((call) => call.id === asked.id)!
      return Poll.until("the side call's end", async () =>
        [await list()].find(({ state }) => state !== "queued" && state !== "sent"),
      )
    }
    expect(await ask()).toMatchObject({
      state: "answered",
      text: ScriptedModel.SIDE_TEXT,
      source: `${host}_paid_model`,
    })
    expect(world.model.requests.at(-1)).toMatchObject({ model: world.player.otherModel.split("/").at(-1), tools: [] })
    expect(existsSync(started)).toBe(false)

    world.model.intercept = () => ({ status: 400, text: "no such model here" })
    const refused = await ask()
    expect(refused.error).toContain(world.player.otherModel)
    expect(refused.error).toContain("no such model here")

    const before = world.model.requests.length
    world.model.intercept = () => Bun.sleep(500).then(() => ({ calls: [world.player.shell("touch x")] }))
    // With no model, Gemini CLI first asks a router for one, and backs off for 15 s or more over a scripted answer.
    const model = Hosts.find(host)!.defaultSideModel
    const call = { kind: "side_call" as const, id: "c", session: id, model, prompt: "hi", limit_ms: 60_000 }
    expect((await Hosts.find(host)!.oneShot(call, world.sandbox.project, world.sandbox.env)).error).toBeString()
    expect(world.model.requests.length - before).toBeLessThanOrEqual(3)
    expect(existsSync(join(world.sandbox.project, "x"))).toBe(false)
  })

  test.each(["stopped", "hung", "garbage"])(
    "with the service %s the task ends with no error, and nothing is lost",
    async (fault) => {
      await using world = await setUp(host)
      delete world.sandbox.env.TENURE_PLAN_DEADLINE_MS
      await world.tenure(["stop"])
      const garbage = ["<html>", '{"decision":"block","continue":false}']
      let asked = 0
      await using impostor = Bun.serve({
        hostname: "127.0.0.1",
        port: 0,
        idleTimeout: 0,
        fetch: () => (fault === "hung" ? new Promise<Response>(() => {}) : new Response(garbage[asked++ % 2])),
      })
      // No service can start on this store, so the fault lasts the whole session.
      const [daemonFile, store] = [
        DaemonFile.path(world.sandbox.tenureHome),
        join(world.sandbox.tenureHome, "tenure.db"),
      ]
      const kept = readFileSync(store)
      writeFileSync(store, "no database")
      const info = { url: impostor.url.origin, token: "t", pid: process.pid, version: "0.1.0" }
      if (fault !== "stopped") writeFileSync(daemonFile, JSON.stringify(info))

      world.calls("echo one", "echo two", "echo three")
      const run = await world.player.run("work")
      await impostor.stop(true)
      expect([run.exit, run.stdout.trim(), world.steps().length]).toEqual([0, "done", 4])
      expect(run.stderr).not.toMatch(/hook.*(fail|error|blocked|stopped)/i)
      const transcripts = new Bun.Glob(".claude/projects/*/*.jsonl").scanSync({
        cwd: world.sandbox.home,
        dot: true,
        absolute: true,
      })
      for (const path of transcripts)
        expect(readFileSync(path, "utf8")).not.toMatch(/hook_(non_blocking_error|cancelled|error)/)

      rmSync(daemonFile, { force: true })
      await world.tenure(["stop"])
      writeFileSync(store, kept)
      world.sandbox.env.TENURE_PLAN_DEADLINE_MS = "30000"
      await world.player.run("the next session")
      await Poll.until("the service", () => DaemonFile.readLive(world.sandbox.tenureHome))
      const output = ScriptedModel.total(world.steps()).output
      const all = await Poll.until("both sessions in full", async () => {
        const sessions = await world.sessions()
        return sessions.reduce((sum, { tokens }) => sum + tokens.output, 0) === output && sessions
      })
      expect(all.map(({ turns, calls }) => `${turns} turn, ${calls} calls`).sort()).toEqual([
        "1 turn, 0 calls",
        "1 turn, 3 calls",
      ])
      expect(world.faults()).toBe("")
    },
  )

  test("a session's budget stops its turn", async () => {
    await using world = await setUp(host)
    await world.set("session_budget_usd", "0.001")
    await world.set("side_calls", "false")
    // No hook can end a turn of Codex or Copilot CLI, so there the agent is asked to.
    const step =
      (n: number): ScriptedModel.Step =>
      async ({ raw }) => {
        await Bun.sleep(300)
        return raw.includes("End your turn now") ? { text: "ending" } : { calls: [world.player.shell(`echo ${n}`)] }
      }
    world.model.script(...Array.from({ length: 40 }, (_, n) => step(n)))
    expect((await world.player.run("spend")).stdout.includes("ending")).toBe(host === "codex" || host === "copilot")
    expect(world.steps().length).toBeLessThan(40)
  })

  test("TE_DISABLE leaves no trace", async () => {
    await using world = await setUp(host)
    await world.addFact()
    world.calls("echo one")
    expect((await world.player.run("work", { env: { TE_DISABLE: "1" } })).exit).toBe(0)
    expect(world.steps().at(-1)!.raw).not.toContain(FACT)
    expect(await world.sessions()).toEqual([])
  })
})

test("claude: a sub-agent counts in its parent, and a fork adds only what is new", async () => {
  await using world = await setUp("claude")
  const args = { description: "help", prompt: "do a part", subagent_type: "general-purpose", run_in_background: false }
  world.model.script(
    { calls: [{ name: "Agent", args }] },
    { calls: [world.player.shell("echo part")] },
    { text: "part done" },
  )
  await world.player.run("delegate")
  const parent = await world.closed()
  expect(await world.sessions()).toMatchObject([{ calls: 2, tokens: ScriptedModel.total(world.steps()) }])
  expect(world.steps()).toHaveLength(4)

  await world.sandbox.run(["claude", "--print", "--continue", "--fork-session", "go on"])
  const fork = await Poll.until("the fork", async () =>
    (await world.sessions()).find(({ id, end_reason }) => id !== parent.id && end_reason),
  )
  expect(fork).toMatchObject({ turns: 1, tokens: ScriptedModel.USAGE })
})

test("claude: what the user denies stays denied, and counts as a failure", async () => {
  await using world = await setUp("claude")
  world.sandbox.write(".claude/settings.json", JSON.stringify({ permissions: { deny: ["Bash(rm:*)"] } }))
  const file = world.sandbox.write("a.txt", "keep me")
  await world.set("side_calls", "false")
  world.loop(world.player.shell("rm a.txt"))
  expect((await world.player.run("clean up")).stdout).toContain("stopped looping")
  expect(existsSync(file)).toBe(true)
})

test("claude: a proxy in the environment never sees a hook", async () => {
  await using world = await setUp("claude")
  const seen: string[] = []
  await using proxy = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      seen.push(request.url)
      return request.url.startsWith(world.model.url)
        ? fetch(request, { proxy: false } as RequestInit)
        : new Response("", { status: 502 })
    },
  })
  world.calls("echo one")
  await world.player.run("work", { env: { HTTP_PROXY: proxy.url.origin, HTTPS_PROXY: proxy.url.origin } })
  expect(await world.closed()).toMatchObject({ calls: 1 })
  expect(seen.filter((url) => url.includes("/api/hook"))).toEqual([])
})

test("codex: a loop of patches that do not apply gets its nudge", async () => {
  await using world = await setUp("codex")
  await world.set("side_calls", "false")
  world.loop({ name: "apply_patch", args: "*** Begin Patch\n*** Update File: gone.txt\n@@\n-a\n+b\n*** End Patch\n" })
  expect((await world.player.run("patch it")).stdout).toContain("stopped looping")
})

test("codex: calls inside a script, and a sub-agent, count once each", async () => {
  await using world = await setUp("codex")
  const until = (count: number) => Poll.until("the other agent", () => world.steps().length >= count)
  world.model.intercept = async ({ raw }) => {
    if (raw.includes('"text":"do a part"')) return { text: "part done" }
    if (!raw.includes("agent_id"))
      return { calls: [{ name: "multi_agent_v1.spawn_agent", args: { message: "do a part" } }] }
    await until(3)
    await Poll.until("the sub-agent's usage", async () => (await world.sessions())[0]?.tokens.output === 100)
    return { text: "done" }
  }
  await world.player.run("delegate")
  expect(await world.closed()).toMatchObject({ calls: 1, tokens: ScriptedModel.total(world.steps()) })
  expect(await world.sessions()).toHaveLength(1)

  world.model.intercept = undefined
  const script = "text(await tools.exec_command({ cmd: 'echo a' })); text(await tools.exec_command({ cmd: 'exit 3' }))"
  world.model.script({ calls: [{ name: "exec", args: script }] })
  await world.sandbox.run(["codex", "exec", "--dangerously-bypass-hook-trust", "--model=gpt-5.6-luna", "script it"])
  const scripted = await Poll.until("its hand-over", async () =>
    (await world.sessions()).find(({ model, end_reason }) => model === "gpt-5.6-luna" && end_reason),
  )
  expect(scripted).toMatchObject({ turns: 1, calls: 2, tokens: ScriptedModel.total(world.steps().slice(-2)) })
})

test("a fact learnt in opencode reaches Claude Code and Codex, and one learnt in Claude Code reaches opencode", async () => {
  await using world = await setUp("claude")
  const opencode = await Stage.create(world.sandbox, world.model.url, "2.x")
  const codex = await CodexStage.create(world.sandbox, world.model.url)
  await world.json("install", "opencode")
  await world.json("install", "codex")
  await world.set("side_calls", "false")
  const needs = (name: string) =>
    `if (!process.env.${name}) { console.error("Error: ${name} is not set"); process.exit(1) }`
  world.sandbox.write("check.js", needs("SHOP_REGION"))
  world.sandbox.write("build.js", needs("BUILD_TARGET"))
  const learnt = (name: string) =>
    Poll.until(`a fact about ${name}`, async () =>
      (await world.json<Fact.Info[]>("facts")).find(({ text }) => text.includes(name)),
    )
  const firstRequest = async (run: () => Promise<unknown>) => {
    const before = world.steps().length
    await run()
    return world.steps()[before]!.raw
  }
  const escaped = ({ text }: Fact.Info) => JSON.stringify(text).slice(1, -1)

  world.model.script(
    ...["node check.js", "SHOP_REGION=eu node check.js"].map((text) => ({ calls: [opencode.shell(text)] })),
  )
  await opencode.run("run the check", { standalone: true })
  const fromOpencode = await learnt("SHOP_REGION")

  world.calls("node build.js", "BUILD_TARGET=web node build.js")
  expect(await firstRequest(() => world.player.run("build it"))).toContain(escaped(fromOpencode))
  const fromClaude = await learnt("BUILD_TARGET")
  expect(await firstRequest(() => opencode.run("anything", { standalone: true }))).toContain(escaped(fromClaude))

  // An agent that runs into the failure anyway gets the fix with the result.
  for (const player of [codex, world.player]) {
    world.model.script({ calls: [player.shell("node check.js")] })
    expect(await firstRequest(() => player.run("check again"))).not.toContain("An earlier session got past this")
    expect(times(world.steps().at(-1)!.raw, escaped(fromOpencode))).toBe(2)
  }
})
