import { expect, test } from "bun:test"
import type { Run } from "@tenure/schema/run"
import { ReplayEdits } from "../src/context/replay-edits"
import { Replay } from "../src/replay/replay"
import { isMasked, log, page } from "./context-shim"

const steps = Array.from({ length: 40 }, (_, at): Run.Step => {
  const call: Run.Call =
    at % 4 === 0
      ? { tool: "shell", name: "bash", input: `./build ${at}`, output: log(at).output }
      : { tool: "other", name: "webfetch", input: `{"url":"${at}"}`, output: page(at, 9000).output }
  return { text_chars: 100, calls: [call] }
})
const editsOf = (count: number) =>
  Replay.decide(
    { edits: ReplayEdits.make() },
    { id: "r", source: "s", repo: "r", prompt_chars: 9000, steps: steps.slice(0, count) },
  ).edits

test("a replay trims on arrival, masks only what is old, and does not look ahead", () => {
  const edits = editsOf(40)
  const masks = edits.filter(({ text }) => isMasked(text))
  expect(edits[0]).toMatchObject({ step: 0, call: 0, from: 1, text: expect.stringContaining("[trimmed; ") })
  expect(masks.length).toBeGreaterThan(10)
  expect(Math.min(...masks.map(({ from, step }) => from - step))).toBeGreaterThan(3)
  expect(editsOf(25)).toEqual(edits.filter(({ from }) => from < 25))
})
