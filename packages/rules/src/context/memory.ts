export * as Memory from "./memory"
import type { Cut } from "@tenure/schema/cut"

/** One change to what a session's requests look like. A shim keeps these, so that it needs no service to repeat itself. */
export interface Note {
  readonly cuts?: ReadonlyArray<Cut.Info>
  readonly hidden?: ReadonlyArray<string>
  readonly untouched?: boolean
  readonly wayBack?: boolean
  /** A request went out at this time, and this was its last output. */
  readonly at?: number
  readonly sent?: string
}

export interface Info {
  readonly cuts: Map<string, Cut.Info>
  /** Absent until the session's first request has settled it. */
  hidden?: ReadonlyArray<string>
  untouched?: boolean
  /** The agent of the latest request could call the recall tool. */
  wayBack?: boolean
  at?: number
  sent?: string
}

export function of(notes: Iterable<Note>): Info {
  const memory: Info = { cuts: new Map() }
  for (const note of notes) add(memory, note)
  return memory
}

export function add(memory: Info, { cuts = [], ...rest }: Note): void {
  Object.assign(memory, rest)
  for (const cut of cuts) memory.cuts.set(cut.ref, cut)
}
