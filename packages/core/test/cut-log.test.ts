import { expect } from "bun:test"
import { Effect } from "effect"
import { Replacer } from "../src/context/replacer"
import { Accounts } from "../src/context/saving/accounts"
import { log, page, shim } from "./context-shim"
import { coreTest, DIRECTORY, event, MINUTE, send, set } from "./harness"

const cuts = (host = "opencode") => Accounts.Service.use((accounts) => accounts.cuts({ host, session: "s1" }))
const tokensIn = (texts: readonly string[]) => texts.join("").length / 4

coreTest("each trim and each batch is logged once, with what it took out", function* () {
  const host = yield* shim()
  yield* host.request
  const trimmed = yield* host.step(log(1))
  host.restart()
  yield* host.request
  const tokens = Math.round(tokensIn([log(1).output]) - tokensIn(trimmed))
  expect(yield* cuts()).toMatchObject([{ mechanism: "trim", count: 1, tokens }])

  yield* set("mask_output", "false")
  for (let seed = 0; seed < 8; seed++) yield* host.step(page(seed, 20_000))
  const before = yield* host.request
  yield* set("mask_output", "true")
  host.state.idleMs = 6 * MINUTE
  const after = yield* host.request
  expect((yield* cuts()).filter(({ mechanism }) => mechanism === "mask")).toMatchObject([
    {
      count: after.filter((text, at) => text !== before[at]).length,
      tokens: Math.round(tokensIn(before) - tokensIn(after)),
    },
  ])
})

coreTest("a child's cuts are its parent's, and in shadow there are none", function* () {
  yield* send(event("prompt", { text: "Go" }), event("prompt", { text: "Go", session: "child", parent: "s1" }))
  yield* (yield* shim("child", { parent: "s1" })).step(log(1))
  yield* set("shadow", "true")
  yield* (yield* shim()).step(log(2))
  expect(yield* cuts()).toHaveLength(1)
})

coreTest("a host that replaces results logs its cuts too", function* () {
  const replacer = yield* Replacer.Service
  const origin = { host: "claude", session: "s1", directory: DIRECTORY }
  const { output } = log(1)
  yield* replacer.offered(origin, [{ name: "tracker", chars: 4000 }], ["tracker"])
  const call = { kind: "shell", name: "Bash", input: "./build", output, exit: 0 } as const
  const shown = yield* replacer.result(origin, call, { path: "original.txt", save: Effect.succeed(true) })
  expect(yield* cuts("claude")).toMatchObject([
    { mechanism: "tools", count: 1, tokens: 1000 },
    { mechanism: "trim", count: 1, tokens: Math.round(tokensIn([output]) - tokensIn([shown!])) },
  ])
})
