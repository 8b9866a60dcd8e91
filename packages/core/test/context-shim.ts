import { Keeper } from "@tenure/rules/context/keeper"
import type { Memory } from "@tenure/rules/context/memory"
import type { Tool } from "@tenure/schema/tool"
import { Effect } from "effect"
import { Cutter } from "../src/context/cutter"
import { DIRECTORY, event, send } from "./harness"

export interface Call {
  readonly tool: string
  readonly input: object
  readonly output: string
}

/** A host with one call a step, whose real keeper talks to the real service. */
export const shim = Effect.fnUntraced(function* (
  session = "s1",
  given: { model?: string; parent?: string; offers?: Tool.Offer[]; fixedChars?: number } = {},
) {
  const { model = "anthropic/claude-sonnet-4-5", parent, offers = [], fixedChars = 20_000 } = given
  const cutter = yield* Cutter.Service
  const run = Effect.runPromiseWith(yield* Effect.context<never>())
  const notes: Memory.Note[] = []
  const state = {
    history: [] as (Call & { id: string })[],
    service: "up" as "up" | "down" | "late",
    idleMs: 0,
    wayBack: true,
  }
  let serial = 0
  const open = () =>
    Keeper.create({
      notes: JSON.parse(JSON.stringify(notes)),
      keep: (note) => void notes.push(note),
      async ask(question) {
        if (state.service === "down") return undefined
        const origin = { host: "opencode", session, parent, directory: DIRECTORY, model }
        const answer = await run(cutter.next({ ...origin, ...question, idle_ms: state.idleMs }))
        return state.service === "late" ? undefined : answer
      },
    })
  let keeper = open()

  /** The outputs as the next request shows them. */
  const request = Effect.promise(async () => {
    const shown = state.history.map(({ output }) => output)
    await keeper.prepare({
      slots: state.history.map(({ id, tool, input, output }, at) => ({
        answer: id,
        call: "call_0",
        place: at + 1,
        tool,
        input: () => input,
        text: () => output,
        show: (text) => void (shown[at] = text),
      })),
      messages: state.history.length + 1,
      isAnswer: (place) => place > 0,
      charsOf: () => 200,
      fixedChars: () => fixedChars,
      wayBack: state.wayBack,
      offers,
    })
    return shown
  })
  const add = (call: Call) => void state.history.push({ ...call, id: `answer_${serial++}` })
  return {
    state,
    notes,
    request,
    add,
    keeper: () => keeper,
    restart: () => void (keeper = open()),
    step: (call: Call) => Effect.suspend(() => (add(call), request)),
    /** Reports calls of these tools and the session's end. */
    finish: (tools: string[], cost = 0.1) =>
      send(
        ...tools.map((tool) => event("tool.start", { session, parent, call: `c${serial++}`, tool, input: {} })),
        event("step.end", { session, parent, cost, tokens: { input: 10, cache_read: 0, cache_write: 0, output: 1 } }),
        event("end", { session, parent, reason: "exit" }),
      ),
  }
})

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n")

/** An output that trimming leaves alone. */
export const page = (seed: number, chars: number): Call => ({
  tool: "webfetch",
  input: { url: `page-${seed}` },
  output: lines(Math.ceil(chars / 40), (at) => `paragraph ${at} of page ${seed} says `.padEnd(39, "x")),
})

export const log = (seed: number): Call => ({
  tool: "bash",
  input: { command: `./build ${seed}` },
  output: lines(300, (at) => `step ${at} of build ${seed} went as usual`),
})

export const file = (seed: number, from = 1, to = 200): Call => ({
  tool: "read",
  input: { path: `m${seed}.py`, offset: from, limit: to },
  output: lines(to - from + 1, (at) => `${from + at}:     total = compute(${from + at}, "in file ${seed}")`),
})

export const isMasked = (text: string) => text.startsWith("[old output")
export const refIn = (text: string) => /tenure_recall (\w+)\]/.exec(text)![1]!
