export * as View from "./view"
import { Marker } from "@tenure/rules/marker"
import type { Cut } from "@tenure/schema/cut"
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
const UNTOUCHED_TOOL = /question|ask_?user|skill|todo|plan|^(?:task|agent|subagent)$/i

/** The tool outputs in one session's context, oldest first. It changes in place, since it is on the agent's path. */
export interface Info {
  readonly outputs: Output.Info[]
  readonly byRef: Map<string, Output.Info>
  readonly byPath: Map<string, Output.Info[]>
  readonly index: Sight.Index
  readonly repeats: Repeat.Memory
  /** The files that the agent has edited, and the step of its latest edit. */
  readonly edited: Set<string>
  editStep: number
  /** The names that stay in view whatever is masked. */
  readonly names: Set<string>
}

export interface Arrival {
  readonly ref: string
  readonly step: number
  readonly gapChars: number
  readonly call: ToolCall.Info
}

export function make(): Info {
  return {
    outputs: [],
    byRef: new Map(),
    byPath: new Map(),
    index: new Map(),
    repeats: Repeat.make(),
    edited: new Set(),
    editStep: -1,
    names: new Set(),
  }
}

/** Takes in a new output and trims it. Where the host may drop earlier outputs unseen, pass `pointers: false`. */
export function trim(view: Info, arrival: Arrival, options: { readonly pointers: boolean }): Output.Info {
  const { ref, call } = arrival
  const reading = Reading.of(call)
  const sheet = sheetOf(call, reading)
  const whole = !sheet || call.name === Marker.RECALL_TOOL || Repeat.isAskedAgain(view.repeats, arrival, reading)
  const { splices, pointers } = whole
    ? Trim.whole
    : Trim.run(sheet, ref, options.pointers ? view.index : undefined, call.kind === "shell")
  const targets = pointers.map(({ source, row, count }): Cut.Target => [source.ref, row, source.written ? 0 : count])
  const cut = { ref, chars: call.output.length, splices, ...(targets.length > 0 && { targets }) }
  return add(view, arrival, reading, sheet, splices.length > 0 ? cut : undefined)
}

/** Takes in an output as it has been shown already. A masked one needs no text. */
export function adopt(view: Info, arrival: Arrival, cut: Cut.Info | undefined): Output.Info {
  const reading = Reading.of(arrival.call)
  return add(view, arrival, reading, cut?.masked_from === undefined ? sheetOf(arrival.call, reading) : undefined, cut)
}

function sheetOf(call: ToolCall.Info, { genre }: Reading.Info): Trim.Sheet | undefined {
  const untouched = call.output.length > MAX_OUTPUT_CHARS || (call.kind === "other" && UNTOUCHED_TOOL.test(call.name))
  return untouched ? undefined : Trim.read(call.output, genre)
}

function add(
  view: Info,
  arrival: Arrival,
  reading: Reading.Info,
  sheet: Trim.Sheet | undefined,
  cut: Cut.Info | undefined,
): Output.Info {
  const { ref, step, gapChars, call } = arrival
  const rows = sheet ? Trim.rowsInView(sheet, cut?.splices ?? []) : []
  const digest = sheet && Stub.digest(sheet, rows, view.names)
  const output: Output.Info = {
    ref,
    step,
    gapChars,
    chars: cut?.chars ?? call.output.length,
    source: { ref, label: reading.label, written: false, rows },
    // What the agent has asked back, it needs.
    sheet: call.name === Marker.RECALL_TOOL ? undefined : sheet,
    digest,
    path: reading.path,
    span: sheet && spanOf(sheet),
    shownChars: 0,
    pins: [],
    superseded: false,
  }
  Output.show(output, cut)
  for (const target of cut?.targets ?? []) pin(view, output, target)
  if (reading.path !== undefined && !call.error) supersede(view, reading.path, output, call.kind)
  if (reading.written !== undefined && reading.written.length <= MAX_OUTPUT_CHARS) {
    const written = reading.written.split(/\r?\n/).map((content) => ({ content }))
    Sight.add(view.index, { ref, label: "what you wrote", written: true, rows: written })
  }
  if (reading.change === "edit") view.editStep = step
  if (reading.change === "edit" && reading.path !== undefined) view.edited.add(reading.path)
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

function spanOf({ rows }: Trim.Sheet): Output.Info["span"] {
  const [from, to] = [rows.find((row) => row.number)?.number, rows.findLast((row) => row.number)?.number]
  return from === undefined || to === undefined ? undefined : [from, to]
}

function supersede(view: Info, path: string, output: Output.Info, kind: ToolCall.Kind): void {
  const covers = ({ span }: Output.Info): boolean =>
    span !== undefined && output.span !== undefined && output.span[0] <= span[0] && output.span[1] >= span[1]
  const earlier = view.byPath.get(path) ?? []
  for (const read of earlier) read.superseded = kind === "write" || covers(read)
  view.byPath.set(path, [...earlier.filter((read) => read.sheet && !read.superseded), output])
}
