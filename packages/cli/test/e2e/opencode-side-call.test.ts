import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Poll } from "@tenure/hosts/rehearsal/poll"
import { ScriptedModel } from "@tenure/hosts/rehearsal/scripted-model"
import type { Chat } from "@tenure/hosts/rehearsal/wire/chat"
import { Database } from "bun:sqlite"
import { World } from "./world"

type Scene = Awaited<ReturnType<typeof World.withOpencode>>

const sent = (world: Scene, prompt: string) =>
  world.model.requests
    .filter(({ raw }) => raw.includes(prompt))
    .map(({ model, tools, body }) => ({ model, tools, variant: (body as Chat.Body).reasoning_effort }))

/** Waits for the end even when the plugin's runner has not connected yet. */
async function ask(world: Scene, session: string, prompt: string) {
  const client = await world.client()
  const { id } = await client.sideCall.ask({ host: "opencode", session, prompt, wait: false })
  return Poll.until(`the side call "${prompt}"`, async () =>
    (await client.sideCall.list({ id })).find(({ state }) => state === "answered" || state === "failed"),
  )
}

/** Runs a turn, and `act` while the agent waits for the model, so that opencode is up on either line. */
async function during<T>(world: Scene, options: Stage.RunOptions, act: (session: string) => Promise<T>) {
  const [asked, acted] = [Promise.withResolvers<void>(), Promise.withResolvers<ScriptedModel.Reply>()]
  world.model.script(() => (asked.resolve(), acted.promise))
  const run = world.finish("Work", options)
  await Promise.race([asked.promise, run])
  try {
    const live = await Poll.until("the session", async () => (await (await world.client()).service.status()).live[0])
    return { result: await act(live.id), session: live.id }
  } finally {
    acted.resolve({ text: "Finished" })
    await run
  }
}

function storedSessions(world: Scene): string[] {
  using db = new Database(join(world.sandbox.home, ".local", "share", "opencode", "opencode.db"))
  const table = world.opencode.line === "2.x" ? "session_v2" : "session"
  return db
    .query<{ id: string }, []>(`SELECT id FROM ${table}`)
    .all()
    .map(({ id }) => id)
}

describe.each([...Stage.LINES])("opencode %s", (line) => {
  test("a side call follows the session's model unless a setting names one, and leaves no trace", async () => {
    await using world = await World.withOpencode(line)

    const { session, result } = await during(world, {}, (id) => ask(world, id, "question-1"))
    await during(world, { session, model: "mock/other#low" }, async () => {
      await ask(world, session, "question-2")
      await world.set("paid_model", "mock/cheap")
      await ask(world, session, "question-3")
      await world.set("opencode_paid_model", "mock/paid#low")
      await ask(world, session, "question-4")
    })

    expect(result).toMatchObject({ text: ScriptedModel.SIDE_TEXT, tokens: ScriptedModel.USAGE, estimated: false })
    expect(result.cost).toBeCloseTo(0.00213, 6)
    expect(sent(world, "question-")).toEqual([
      { model: "paid", variant: "high", tools: [] },
      { model: "other", variant: "low", tools: [] },
      { model: "cheap", variant: undefined, tools: [] },
      { model: "paid", variant: "low", tools: [] },
    ])
    expect(storedSessions(world)).toEqual([session])
    expect(await world.json<unknown[]>("sessions")).toMatchObject([{ tokens: ScriptedModel.total(world.steps()) }])
    expect(await world.json<unknown[]>("side-calls")).toHaveLength(4)
    expect(world.faults()).toBe("")
  })

  test("a side call that fails is one request, runs nothing, and names the cause", async () => {
    await using world = await World.withOpencode(line)
    const never = new Promise<never>(() => {})
    world.model.intercept = ({ raw }) => {
      if (raw.includes("case-tool")) return { calls: [world.opencode.shell("echo > x")] }
      if (raw.includes("case-404")) return { status: 404, text: "No such model" }
      return raw.includes("case-slow") ? never : undefined
    }

    const { session, result } = await during(world, {}, async (id) => {
      const [tool, missing] = [await ask(world, id, "case-tool"), await ask(world, id, "case-404")]
      await world.set("paid_model", "mock/free")
      const limited = await ask(world, id, "case-429")
      await world.set("paid_model", "acme/gone-1")
      const unknown = await ask(world, id, "case-unknown")
      await world.set("paid_model", "mock/paid")
      await world.set("side_call_limit_ms", "1000")
      const slow = await ask(world, id, "case-slow")
      return { tool, missing, limited, unknown, slow }
    })

    expect(result.tool).toMatchObject({ failure: "unusable", tokens: ScriptedModel.USAGE })
    expect(result.missing.error).toMatch(/mock\/paid#high \(the session's model\).*No such model/)
    expect(result.limited.error).toMatch(/mock\/free \(from the setting paid_model\).*Rate limit exceeded/)
    expect(result.unknown).toMatchObject({ failure: "refused", error: expect.stringMatching(/acme\/gone-1/) })
    expect(result.slow.failure).toBe("lost")
    const counts = ["tool", "404", "429", "unknown"].map((name) => sent(world, `case-${name}`).length)
    expect(counts).toEqual([1, 1, 1, 0])
    expect(existsSync(join(world.sandbox.project, "x"))).toBe(false)
    expect(await world.session(session)).toMatchObject({ tokens: ScriptedModel.total(world.steps()) })
  })

  test("with opencode gone, a side call goes through its command", async () => {
    await using world = await World.withOpencode(line)
    const { session } = await world.finish("Work")

    const answer = await world.tenure(["side-call", "--session", session, "question-1"])
    await world.set("paid_model", "mock/free")
    const refusal = await world.tenure(["side-call", "--session", session, "question-2"])

    expect(answer).toMatchObject({ exit: 0, stdout: `${ScriptedModel.SIDE_TEXT}\n` })
    expect(refusal).toMatchObject({ exit: 1, stderr: expect.stringContaining("Rate limit exceeded") })
    expect(sent(world, "question-")).toEqual([
      { model: "paid", variant: "high", tools: [] },
      { model: "free", variant: undefined, tools: [] },
    ])
    expect(storedSessions(world)).toEqual([session])
    expect(await world.json<unknown[]>("sessions")).toHaveLength(1)
  })
})

test("sessions in two projects of one opencode service never mix", async () => {
  await using world = await World.withOpencode("2.x")
  const elsewhere = dirname(world.sandbox.write(join(world.sandbox.root, "second project", "file"), ""))
  world.model.intercept = ({ model, tools }) =>
    tools.length > 0 ? { text: "Done", usage: { input: model === "paid" ? 111 : 222 } } : undefined
  const one = await world.opencode.run("Here")
  const two = await world.opencode.run("There", { cwd: elsewhere, model: "mock/other#low" })

  await Promise.all([ask(world, one.session, "for-one"), ask(world, two.session, "for-two")])

  expect(sent(world, "for-one")).toEqual([{ model: "paid", variant: "high", tools: [] }])
  expect(sent(world, "for-two")).toEqual([{ model: "other", variant: "low", tools: [] }])
  await world.opencode.command("service", "stop")
  await Promise.all([world.handedOver(one.session), world.handedOver(two.session)])
  expect(await world.json<unknown[]>("sessions")).toHaveLength(2)
  expect([await world.session(one.session), await world.session(two.session)]).toMatchObject([
    { directory: world.sandbox.project, end_reason: "exit", turns: 1, tokens: { input: 111 } },
    { directory: elsewhere, end_reason: "exit", turns: 1, tokens: { input: 222 } },
  ])
  expect(world.faults()).toBe("")
})
