export * as Repeat from "./repeat"
import type { Output } from "./output"
import type { Reading } from "./reading"
import { Genre } from "./trim/genre"
import type { View } from "./view"

interface Asked {
  readonly output: Output.Info
  readonly changes: number
}

/** The latest output of each call and of each file, and how many changes the agent had made by then. */
export interface Memory {
  readonly byCall: Map<number | bigint, Asked>
  readonly byPath: Map<string, Asked>
  changes: number
}

export function make(): Memory {
  return { byCall: new Map(), byPath: new Map(), changes: 0 }
}

/** The cut output that the agent is asking for again, if any. A test run after an edit is a new question. */
export function wanted(
  memory: Memory,
  { call, step }: View.Arrival,
  { path, change, genre }: Reading.Info,
  span: Output.Info["span"],
): Output.Info | undefined {
  const same = memory.byCall.get(keyOf(call))
  if (same && !change && isLossy(same.output)) {
    const masked = same.output.cut?.masked_from !== undefined
    if (same.changes === memory.changes || (masked && Genre.holdsFileLines(genre))) return same.output
  }
  // Going back to the lines behind a pointer straight away means that the pointer did not serve.
  const file = path === undefined || change ? undefined : memory.byPath.get(path)
  const pointed = file?.output.cut?.targets !== undefined && file.changes === memory.changes
  return pointed && file.output.step === step - 1 && hides(file.output, span) ? file.output : undefined
}

/** Whether a cut took any of these lines. Where numbers are missing, it may have. */
function hides({ sheet, source, span: own }: Output.Info, span: Output.Info["span"]): boolean {
  if (!sheet || !own || !span) return true
  return sheet.rows.some(({ number = 0 }, at) => number >= span[0] && number <= span[1] && !source.rows[at])
}

export function note(memory: Memory, { call }: View.Arrival, reading: Reading.Info, output: Output.Info): void {
  if (reading.change) memory.changes++
  const asked = { output, changes: memory.changes }
  memory.byCall.set(keyOf(call), asked)
  if (reading.path !== undefined && !reading.change) memory.byPath.set(reading.path, asked)
}

/** Of a file's lines, only a pointer or a mask takes anything that the agent could miss. */
function isLossy({ cut, sheet }: Output.Info): boolean {
  return cut !== undefined && (!Genre.holdsFileLines(sheet?.genre) || cut.targets !== undefined)
}

function keyOf(call: View.Arrival["call"]): number | bigint {
  return Bun.hash(`${call.name}\n${call.input}`)
}
