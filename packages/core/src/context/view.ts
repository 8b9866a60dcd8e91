export * as View from "./view"
import { Marker } from "@tenure/rules/marker"
import type { Cut } from "@tenure/schema/cut"
import { CallArguments } from "../call/call-arguments"
import type { ToolCall } from "../call/tool-call"
import { Stub } from "./mask/stub"
import { Output } from "./output"
import { Reading } from "./reading"
import { Repeat } from "./repeat"
import { Sight } from "./trim/sight"
import { Trim } from "./trim/trim"

/** Hosts cut an output far below this. A longer one is left alone, so that no request waits long. */
export const MAX_OUTPUT_CHARS = 1_000_000

/** What these give is the user's word or a standing instruction, however old. */
const UNTOUCHED_TOOL = /^(?:question|ask_?user\w*|skill|todo\w*|\w*plan_?(?:mode|enter|exit)|task|agent|subagent)$/i

/** The tool outputs in one session's context, oldest first. It changes in place, since it is on the agent's path. */
export interface Info {
  readonly outputs: Output.Info[]
  readonly byRef: Map<string, Output.Info>
  readonly byPath: Map<string, Output.Info[]>
  /** The logs of each command. */
  readonly runs: Map<string, Sight.Source[]>
  readonly index: Sight.Index
  readonly repeats: Repeat.Memory
  /** The files that the agent has edited, and the step of its latest edit. */
  readonly edited: Set<string | undefined>
  editStep: number
  /** How often the agent has asked for something masked. */
  unmasked: number
  /** The names that stay in view whatever is masked. */
  readonly names: Set<string>
}

export interface Arrival {
  readonly ref: string
  readonly step: number
  readonly gapChars: number
  readonly call: ToolCall.Info
  /** The output's length, where its text is not given. */
  readonly unreadChars?: number
}

export interface Options {
  /** Off where the host may drop earlier outputs unseen. */
  readonly pointers: boolean
  /** Says how to get the whole output, on a host that has no recall tool. */
  readonly marker?: string
}

export function make(): Info {
  return {
    outputs: [],
    byRef: new Map(),
    byPath: new Map(),
    runs: new Map(),
    index: new Map(),
    repeats: Repeat.make(),
    edited: new Set(),
    editStep: -1,
    unmasked: 0,
    names: new Set(),
  }
}

/** Takes in a new output and trims it, unless the agent is asking for what a cut took. */
export function trim(view: Info, arrival: Arrival, options: Options): Output.Info {
  const { ref, call } = arrival
  const study = examine(view, arrival)
  if (!study.sheet || study.wanted) return add(view, arrival, study, undefined)
  const index = options.pointers ? view.index : undefined
  const { splices, pointers } = Trim.run(
    study.sheet,
    options.marker ?? Marker.trimmed(ref),
    index,
    call.kind === "shell",
  )
  const targets = pointers.map(({ source, row, count }): Cut.Target => [source.ref, row, source.written ? 0 : count])
  const cut = { ref, chars: call.output.length, splices, ...(targets.length > 0 && { targets }) }
  return add(view, arrival, study, splices.length > 0 ? cut : undefined)
}

/** Takes in an output as it has been shown already. */
export function adopt(view: Info, arrival: Arrival, cut: Cut.Info | undefined): Output.Info {
  const study = examine(view, arrival)
  const sheet = cut?.masked_from === undefined ? study.sheet : undefined
  return add(view, arrival, { ...study, sheet, wanted: cut ? undefined : study.wanted }, cut)
}

interface Study {
  readonly reading: Reading.Info
  /** Absent for an output that is to be left as it is. */
  readonly sheet?: Trim.Sheet
  /** The cut output that the agent is after. */
  readonly wanted?: Output.Info
}

function examine(view: Info, arrival: Arrival): Study {
  const { call, unreadChars } = arrival
  const reading = Reading.of(call)
  if (call.name === Marker.RECALL_TOOL) return { reading, wanted: view.byRef.get(Marker.idIn(CallArguments.of(call))) }
  const untouched =
    unreadChars !== undefined ||
    call.output.length > MAX_OUTPUT_CHARS ||
    (call.kind === "other" && UNTOUCHED_TOOL.test(call.name))
  const sheet = untouched ? undefined : Trim.read(call.output, reading.genre)
  return { reading, sheet, wanted: Repeat.wanted(view.repeats, arrival, reading, sheet && spanOf(sheet)) }
}

function add(view: Info, arrival: Arrival, { reading, sheet, wanted }: Study, cut: Cut.Info | undefined): Output.Info {
  const { ref, step, gapChars, call } = arrival
  const rows = sheet ? Trim.rowsInView(sheet, cut?.splices ?? []) : []
  const digest = sheet && Stub.digest(sheet, rows, view.names)
  const output: Output.Info = {
    ref,
    step,
    gapChars,
    chars: arrival.unreadChars ?? call.output.length,
    source: { ref, label: reading.label, written: false, thinned: reading.genre === "view", rows },
    sheet,
    undoes: wanted?.cut && (wanted.cut.masked_from === undefined ? "trim" : "mask"),
    digest,
    path: reading.path,
    scope: reading.scope,
    span: sheet && spanOf(sheet),
    shownChars: 0,
    pins: [],
    superseded: false,
    narrowed: false,
  }
  Output.show(output, cut)
  if (output.undoes === "mask") view.unmasked++
  for (const target of cut?.targets ?? []) pin(view, output, target)
  if (reading.path !== undefined && !call.error) supersede(view, reading.path, output, call.kind, reading)
  if (reading.genre === "log") countRun(view, output.source)
  if (reading.written && reading.written.text.length <= MAX_OUTPUT_CHARS) {
    const written = reading.written.text.split(/\r?\n/).map((content) => ({ content }))
    Sight.add(view.index, { ref, label: reading.written.label, written: true, thinned: false, rows: written })
  }
  if (reading.change === "edit") view.editStep = step
  if (reading.change === "edit") for (const path of [reading.path, ...CallArguments.paths(call)]) view.edited.add(path)
  Sight.add(view.index, output.source)
  Repeat.note(view.repeats, arrival, reading, output)
  view.outputs.push(output)
  view.byRef.set(ref, output)
  return output
}

function pin(view: Info, holder: Output.Info, [ref, row, count]: Cut.Target): void {
  const target = view.byRef.get(ref)
  const lines = target?.sheet?.lines.slice(row, row + count) ?? []
  if (lines.length > 0) target?.pins.push({ holder, row, count, chars: lines.at(-1)!.end - lines[0]!.start })
}

/** A command that ran more than once may have said different things, so a pointer names the run. */
function countRun(view: Info, source: Sight.Source): void {
  const { label } = source
  const runs = view.runs.get(label) ?? []
  view.runs.set(label, runs)
  if (runs.push(source) === 1) return
  runs[0]!.label = `run 1 of ${label}`
  source.label = `run ${runs.length} of ${label}`
}

function spanOf({ rows }: Trim.Sheet): Output.Info["span"] {
  const [from, to] = [rows.find((row) => row.number)?.number, rows.findLast((row) => row.number)?.number]
  return from === undefined || to === undefined ? undefined : [from, to]
}

function supersede(view: Info, path: string, output: Output.Info, kind: ToolCall.Kind, reading: Reading.Info): void {
  const lies = (inner: Output.Info, outer: Output.Info): boolean | undefined =>
    inner.span && outer.span && outer.span[0] <= inner.span[0] && outer.span[1] >= inner.span[1]
  const reads = !reading.change && reading.scope !== "hits" && output.chars > 0
  const earlier = view.byPath.get(path) ?? []
  for (const read of earlier) {
    read.superseded = kind === "write" || (lies(read, output) ?? false)
    read.narrowed ||= reads && output.chars * 2 < read.chars && (lies(output, read) ?? read.scope === "entire")
  }
  view.byPath.set(path, [...earlier.filter((read) => read.sheet && !read.superseded), output])
}
