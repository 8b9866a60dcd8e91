// What cutting would have saved in recorded runs: bun bench/context-saving.ts RUNS.jsonl.gz...
// docs/context.md gives the method and its limits.
import { gunzipSync } from "node:zlib"
import { Marker } from "@tenure/rules/marker"
import type { Run } from "@tenure/schema/run"
import { Batch } from "../src/context/mask/batch"
import { ReplayEdits } from "../src/context/replay-edits"
import { Usage } from "../src/context/tools/usage"
import { Replay } from "../src/replay/replay"

type Recorded = Run.Info & { readonly task: string }

const { read, write, output } = Batch.USUAL_WEIGHTS
/** As opencode 1.19 sends them, each with the system text about it. The recorded runs are of that line. */
const OFFERS = [
  { name: "task", chars: 3856 },
  { name: "todowrite", chars: 2686 },
  { name: "webfetch", chars: 1293 },
  { name: "skill", chars: 1350 },
]

interface Piece {
  chars: number
  readonly whole?: string
  shown?: string
}

const written = ({ input }: Run.Call): string[] =>
  /^\{.*\}$/s.test(input)
    ? Object.values(JSON.parse(input) as object).filter((value) => typeof value === "string")
    : [input]

/** The long names and whole lines in a call, which the agent may have copied from an output. */
function quotes(call: Run.Call): Set<string> {
  const text = written(call).join("\n")
  const names = Array.from(text.matchAll(/[A-Za-z_][\w.]{7,}/g), ([name]) => name)
  const lines = text.split("\n").map((line) => line.trim())
  return new Set([
    ...names.filter((name) => /(?:[_.]|[a-z][A-Z])./.test(name)),
    ...lines.filter((line) => line.length >= 25),
  ])
}

/** In weighted characters. With `hidden`, Tenure's own additions count too. */
function bill(run: Run.Info, edits: readonly Run.Edit[], hidden?: Set<string>): { cost: number; recalls: number } {
  const fixedChars = (): number =>
    hidden
      ? OFFERS.reduce((chars, offer) => chars - (hidden.has(offer.name) ? offer.chars : 0), run.prompt_chars) +
        Marker.RECALL_TOOL_CHARS +
        Marker.hidden([...hidden]).length
      : run.prompt_chars
  const pieces: Piece[] = [{ chars: fixedChars() }]
  const outputs: Piece[][] = []
  const own: string[] = []
  let [cost, recalls, cached] = [0, 0, 0]

  function ask(answerChars: number): void {
    pieces.forEach(({ chars }, at) => (cost += chars * (at < cached ? read : write)))
    cost += answerChars * output
    cached = pieces.push({ chars: answerChars }) - 1
  }
  function recall(quote: string): void {
    const holder = pieces.findLast(({ whole, shown }) => whole !== shown && whole!.includes(quote))
    if (!holder || [...pieces.map(({ shown }) => shown), ...own].some((text) => text?.includes(quote))) return
    ask(Batch.RECALL_CHARS)
    pieces.push({ chars: holder.whole!.length, whole: holder.whole, shown: holder.whole })
    recalls++
  }

  const due = Map.groupBy(edits, ({ from }) => from)
  run.steps.forEach(({ calls, text_chars }, now) => {
    for (const { step, call, text } of due.get(now) ?? []) {
      const piece = Object.assign(outputs[step]![call]!, { shown: text, chars: text.length })
      cached = Math.min(cached, pieces.indexOf(piece))
    }
    for (const call of calls) {
      if (edits.length > 0) quotes(call).forEach(recall)
      if (!hidden?.delete(call.name)) continue
      ask(Batch.RECALL_CHARS)
      ;[pieces[0]!.chars, cached] = [fixedChars(), 0]
      recalls++
    }
    ask(calls.reduce((chars, { name, input }) => chars + name.length + input.length, text_chars))
    own.push(...calls.flatMap(written))
    outputs.push(calls.map((call) => ({ chars: call.output.length, whole: call.output, shown: call.output })))
    pieces.push(...outputs.at(-1)!)
  })
  return { cost, recalls }
}

const learnt = new Map<string, Usage.Record[]>()

/** What the run would have started without, going by the earlier ones on its repository. */
function hiddenIn(run: Run.Info): Set<string> {
  const records = learnt.get(run.repo) ?? []
  const used = new Set(run.steps.flatMap(({ calls }) => calls.map(({ name }) => name)))
  learnt.set(run.repo, Usage.learn(records, { offers: OFFERS, used, counts: used.size > 0, at: 1 }))
  return new Set(records.filter((record) => Usage.stateOf(record, records) === "hidden").map(({ name }) => name))
}

const files = process.argv.slice(2)
if (files.length === 0) throw new Error("Name the files of recorded runs.")
const texts = await Promise.all(files.map(async (file) => gunzipSync(await Bun.file(file).bytes()).toString()))
const runs = texts.flatMap((text) => text.split("\n").filter(Boolean)).map((line) => JSON.parse(line) as Recorded)

const [trimming, both] = [ReplayEdits.make({ trim: true, mask: false }), ReplayEdits.make()]
const rows = runs.map((run) => {
  const { edits } = Replay.decide({ edits: both }, run)
  return {
    run,
    plain: bill(run, []),
    trimmed: bill(run, Replay.decide({ edits: trimming }, run).edits),
    masked: bill(run, edits),
    pruned: run.source === "opencode" ? bill(run, edits, hiddenIn(run)) : undefined,
  }
})

function figures(group: typeof rows): object {
  const sum = (value: (row: (typeof rows)[number]) => number): number =>
    group.reduce((total, row) => total + value(row), 0)
  const saved = (cost: Parameters<typeof sum>[0]): string =>
    (100 - (100 * sum(cost)) / sum(({ plain }) => plain.cost)).toFixed(1)
  return {
    runs: group.length,
    "% saved: trimming": saved(({ trimmed }) => trimmed.cost),
    "and masking": saved(({ masked }) => masked.cost),
    "recalls per 100 steps": ((100 * sum(({ masked }) => masked.recalls)) / sum(({ run }) => run.steps.length)).toFixed(
      1,
    ),
    "and hidden tools": group.every(({ pruned }) => pruned) ? saved(({ pruned }) => pruned!.cost) : "",
  }
}

const groups = [
  ...Map.groupBy(rows, ({ run }) => run.source),
  ...Map.groupBy(rows, ({ run }) => (Bun.hash.crc32(run.task) % 2 === 0 ? "tuning half" : "other half")),
  ["all", rows] as const,
]
console.table(Object.fromEntries(groups.map(([name, group]) => [name, figures(group)])))
