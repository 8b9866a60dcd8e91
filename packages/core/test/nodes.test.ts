// Several cores on one PostgreSQL store, racing each other.
import { describe, expect, test } from "bun:test"
import { Effect, Layer, ManagedRuntime } from "effect"
import { Core } from "../src/core"
import { Timer } from "../src/handover/timer"
import { SideCalls } from "../src/side-call/side-calls"
import { Postgres } from "../src/store/postgres"
import { Dispatch } from "../src/work/dispatch"
import { DIRECTORY, event, handovers, machine, send, sessions, step } from "./harness"
import { freshPostgres, noPostgres } from "./postgres/server"

const range = (count: number) => Array.from({ length: count }, (_, index) => index)

async function startNodes() {
  const url = await freshPostgres()
  const nodes = range(3).map(() => ManagedRuntime.make(Core.layer.pipe(Layer.provide([machine, Postgres.layer(url)]))))
  await Promise.all(nodes.map((node) => node.context()))
  let turn = 0
  return {
    /** Runs it on the next node. */
    run: <A, E>(work: Effect.Effect<A, E, Layer.Success<typeof Core.layer>>) => nodes[turn++ % 3]!.runPromise(work),
    [Symbol.asyncDispose]: () => Promise.all(nodes.map((node) => node.dispose())).then(() => {}),
  }
}

describe.skipIf(noPostgres)("nodes that race", () => {
  test("store one event once, and refuse another under its ID", async () => {
    await using nodes = await startNodes()
    const same = step(100)
    const receipts = await Promise.all(range(9).map(() => nodes.run(send(same))))
    expect(receipts.filter(({ stored }) => stored === 1)).toHaveLength(1)
    const rivals = range(9).map((index) => step(100, 0, { id: "contested", session: `rival-${index}` }))
    const outcomes = await Promise.all(
      rivals.map((rival) =>
        nodes.run(Effect.match(send(rival), { onSuccess: () => "stored", onFailure: ({ _tag }) => _tag })),
      ),
    )
    expect(outcomes.sort()).toEqual([...range(8).map(() => "Core.Conflict"), "stored"])
  })

  test("count each event of a family once, while it gains its root and is handed over", async () => {
    await using nodes = await startNodes()
    for (const family of range(12)) {
      const [root, child, grandchild] = ["root", "child", "grandchild"].map((name) => `${name}-${family}`)
      const handOver = Effect.ignore(
        Timer.Service.use((timer) => timer.now({ host: "opencode", session: grandchild! })),
      )
      const moves = [
        send(step(1, 0, { session: grandchild, parent: child })),
        send(step(1, 0, { session: grandchild })),
        handOver,
        send(step(1, 0, { session: child, parent: root })),
        send(step(1, 0, { session: root })),
        send(step(1, 0, { session: grandchild })),
      ]
      await Promise.all(
        [...moves.slice(family % 6), ...moves.slice(0, family % 6)].map((move) => nodes.run(Effect.asVoid(move))),
      )
      await nodes.run(handOver)
    }
    expect((await nodes.run(sessions)).map(({ tokens, state }) => [tokens.input, state])).toEqual(
      range(12).map(() => [5, "handed_over"]),
    )
    expect((await nodes.run(handovers())).reduce((sum, { events }) => sum + events, 0)).toBe(60)
  })

  test("lease each side call once, and keep to the cap between them", async () => {
    await using nodes = await startNodes()
    await nodes.run(send(event("prompt")))
    const ask = SideCalls.Service.use((calls) =>
      calls.ask({ host: "opencode", session: "s1", prompt: "why", wait: false }),
    )
    await Promise.all(range(15).map(() => nodes.run(ask)))
    const claim = Dispatch.Service.use((work) =>
      work.claim({ host: "opencode", directory: DIRECTORY, kinds: ["side_call"], wait_ms: 0 }),
    )
    const ids = (await Promise.all(range(9).map(() => nodes.run(claim)))).flatMap(({ work }) =>
      work.map(({ id }) => id),
    )
    expect([ids.length, new Set(ids).size]).toEqual([10, 10])
  })

  test("take the largest batch, though it names more sessions than PostgreSQL has locks", async () => {
    await using nodes = await startNodes()
    const batch = () => range(10_000).map((index) => event("prompt", { session: `s${index}`, parent: `p${index}` }))
    expect(await Promise.all([nodes.run(send(...batch())), nodes.run(send(event("prompt")))])).toMatchObject([
      { stored: 10_000 },
      { stored: 1 },
    ])
  })
})
