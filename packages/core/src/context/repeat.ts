export * as Repeat from "./repeat"
import { Normalise } from "../call/normalise"
import type { Output } from "./output"
import type { Reading } from "./reading"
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

/** Whether the agent is after something that a cut took. A test run after an edit is a new question. */
export function isAskedAgain(memory: Memory, { call, step }: View.Arrival, { path }: Reading.Info): boolean {
  const same = memory.byCall.get(keyOf(call))
  if (same && isLossy(same.output)) {
    const before = same.output.sheet?.text
    if (same.changes === memory.changes || before === undefined) return true
    if (Normalise.noise(before) === Normalise.noise(call.output)) return true
  }
  // Reading on in a file straight after a pointer means that the pointer did not serve.
  const file = path === undefined || call.kind === "edit" ? undefined : memory.byPath.get(path)
  return file?.output.cut?.targets !== undefined && file.changes === memory.changes && file.output.step === step - 1
}

export function note(memory: Memory, { call }: View.Arrival, reading: Reading.Info, output: Output.Info): void {
  if (reading.change) memory.changes++
  const asked = { output, changes: memory.changes }
  memory.byCall.set(keyOf(call), asked)
  if (reading.path !== undefined && !reading.change) memory.byPath.set(reading.path, asked)
}

/** Of a file's lines, only a pointer or a mask takes anything that the agent could miss. */
function isLossy({ cut, sheet }: Output.Info): boolean {
  return cut !== undefined && (sheet?.genre !== "file" || cut.targets !== undefined)
}

function keyOf(call: View.Arrival["call"]): number | bigint {
  return Bun.hash(`${call.name}\n${call.input}`)
}
