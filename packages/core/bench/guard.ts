// bun bench/guard.ts [RECORDED_RUNS...]
import { Effect, Stream } from "effect"
import { Gate } from "../src/guard/gate"
import { Replay } from "../src/replay/replay"
import { ReplayFiles } from "../src/replay/replay-files"
import { RunFile } from "../src/replay/run-file"
import { edit, prose, shell, times, tool } from "../test/tool-calls"

const SAMPLES = 3000

const callAt = (n: number) =>
  [
    tool("read", "read", { filePath: `src/${n}.ts` }, prose(n, 80)),
    edit(`src/${n}.ts`, prose(`old ${n}`, 3), prose(`new ${n}`, 3)),
    shell("cd app && npm test 2>&1 | tail -20", `${prose("banner", 18)}\nAssertionError: case ${n}\n1 failed`),
  ][n % 3]!

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!

function microseconds(work: () => unknown) {
  const began = performance.now()
  work()
  return (performance.now() - began) * 1000
}

const states = new Map<number, Gate.State>()
for (let state = Gate.initial; state.calls <= 10_000; state = Gate.next(state, callAt(state.calls), state.calls))
  if ([10, 100, 1000, 10_000].includes(state.calls)) states.set(state.calls, state)

// Interleaved, so that a change in load falls on each alike.
const probes = times(SAMPLES, (n) => callAt(20_000 + n))
const samples = probes.map((call) =>
  [...states.values()].map((state) => microseconds(() => Gate.next(state, call, state.calls))),
)
console.table(
  [...states].map(([call, state], column) => ({
    call,
    "median µs per call": Math.round(median(samples.map((row) => row[column]!))),
    "state, bytes": JSON.stringify(state).length,
  })),
)

console.table(
  [1, 16, 1000, 10_000].map((kilobytes) => {
    const call = shell("npm test", prose("output", kilobytes * 18), 1)
    const state = states.get(100)!
    return {
      "failing output, KB": kilobytes,
      "median µs": Math.round(median(times(50, () => microseconds(() => Gate.next(state, call, 101))))),
    }
  }),
)

const files = process.argv.slice(2)
const runs = Stream.flatMap(Stream.fromIterable(files), RunFile.read)
const replays: Record<string, Stream.Stream<unknown, unknown>> = {
  "reading alone (baseline)": runs,
  "reading and the gate": Stream.map(runs, (run) => Replay.decide({ guard: Gate.replay }, run)),
  "the whole replay": ReplayFiles.decide(files),
}
const rows = []
for (const [work, stream] of files.length > 0 ? Object.entries(replays) : []) {
  const began = performance.now()
  const count = await Effect.runPromise(Stream.runCount(stream))
  rows.push({ work, runs: count, seconds: ((performance.now() - began) / 1000).toFixed(2) })
}
if (rows.length > 0) console.table(rows)
else console.log("Name files of recorded runs to time their replay too.")
