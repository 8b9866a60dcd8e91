export * as Output from "./output"
import { Splice } from "@tenure/rules/splice"
import type { Cut } from "@tenure/schema/cut"
import type { Stub } from "./mask/stub"
import type { Reading } from "./reading"
import type { Sight } from "./trim/sight"
import type { Trim } from "./trim/trim"

/** A tool output in a session's context, and how it is shown. */
export interface Info {
  readonly ref: string
  readonly step: number
  /** The length of what else the request holds between the output before and this one. */
  readonly gapChars: number
  readonly chars: number
  readonly path?: string
  readonly scope: Reading.Info["scope"]
  /** The first and last line number in it. */
  readonly span?: readonly [number, number]
  readonly source: Sight.Source
  /** Absent once it is masked, and for an output that never may be. */
  sheet?: Trim.Sheet
  readonly digest?: Stub.Digest
  /** It brings back what this mechanism took from an earlier output. */
  readonly undoes?: "trim" | "mask"
  cut?: Cut.Info
  shownChars: number
  /** The stretches of it that later outputs point to. */
  readonly pins: Pin[]
  /** A later read shows the same lines of its file, or the file has been written anew. */
  superseded: boolean
  /** The agent has gone on to read a much smaller part of its file. */
  narrowed: boolean
}

export interface Pin {
  readonly holder: Info
  readonly row: number
  readonly count: number
  readonly chars: number
}

export function show(output: Info, cut: Cut.Info | undefined): void {
  output.cut = cut
  output.shownChars = Splice.shownChars(output.chars, cut?.splices ?? [])
}
