export * as Splice from "./splice"
import type { Cut } from "@tenure/schema/cut"

const REF_DIGITS = 7

/** The output as the model sees it. */
export function apply(output: string, splices: ReadonlyArray<Cut.Splice>): string {
  let shown = ""
  let position = 0
  for (const [from, to, marker] of splices) {
    shown += output.slice(position, from) + marker
    position = to
  }
  return shown + output.slice(position)
}

/** The length of what `apply` returns. */
export function shownChars(chars: number, splices: ReadonlyArray<Cut.Splice>): number {
  return splices.reduce((total, [from, to, marker]) => total - (to - from) + marker.length, chars)
}

/** A call's short ID: a hash of the host's own, so that recall needs nothing but the host's history. */
export function ref(call: string): string {
  let hash = 0x811c9dc5
  for (let index = 0; index < call.length; index++) hash = Math.imul(hash ^ call.charCodeAt(index), 0x01000193)
  return (hash >>> 0).toString(36).padStart(REF_DIGITS, "0")
}
