export * as Outputs from "./outputs"
import type { Context } from "@tenure/schema/context"
import type { Cut } from "@tenure/schema/cut"
import { Splice } from "../splice"
import { History } from "./history"
import type { Memory } from "./memory"

/** Of a history that is told anew, only this much of the latest text goes along, so that the agent never waits long. */
const MAX_TOLD_CHARS = 1_500_000
/** Taking in an output costs the service about as much as this much text. */
const OUTPUT_CHARS = 1000
/** The service needs only a call's paths and the lines it wrote. */
const MAX_INPUT_CHARS = 200_000

/** What a shim knows of one tool output in the host's history. */
export interface Entry {
  readonly answer: string
  readonly call: string
  readonly ref: string
  /** As the host holds it. */
  readonly text: string | undefined
  cut?: Cut.Info
  shown?: string
  sent: boolean
}

/** In the order of the history. */
export interface Info {
  readonly entries: Entry[]
  readonly byRef: Map<string, Entry>
}

export function make(): Info {
  return { entries: [], byRef: new Map() }
}

/** Drops the entries from the first that the history no longer has. Returns whether there were any. */
export function rewind({ entries, byRef }: Info, { slots }: History.Info): boolean {
  const first = entries.findIndex(({ answer, call }, at) => slots[at]?.call !== call || slots[at].answer !== answer)
  if (first >= 0) for (const { ref } of entries.splice(first)) byRef.delete(ref)
  return first >= 0
}

/** Adds the rest of the history. A remembered cut holds only while all that it points to is still there. */
export function extend({ entries, byRef }: Info, history: History.Info, memory: Memory.Info): void {
  let lastAnswer = history.messages - 1
  while (lastAnswer >= 0 && !history.isAnswer(lastAnswer)) lastAnswer--
  for (const slot of history.slots.slice(entries.length)) {
    const { answer, call } = slot
    let ref = Splice.ref(`${answer} ${call}`)
    while (byRef.has(ref)) ref = Splice.ref(`${ref} ${call}`)
    const entry: Entry = { answer, call, ref, text: slot.text(), sent: slot.place < lastAnswer }
    const cut = memory.cuts.get(ref)
    entries.push(entry)
    byRef.set(ref, entry)
    if (cut && cut.chars === entry.text?.length && (cut.targets ?? []).every(([target]) => byRef.has(target)))
      show(entry, cut)
    if (ref === memory.sent) for (const earlier of entries) earlier.sent = true
  }
}

export function show(entry: Entry, cut: Cut.Info): void {
  entry.cut = cut
  entry.shown = Splice.apply(entry.text ?? "", cut.splices)
}

/** What the service has to be told of the entries from `first` on, and of the request around them. */
export function tell(
  entries: ReadonlyArray<Entry>,
  first: number,
  history: History.Info,
): Pick<Context.Request, "outputs" | "step" | "tail_chars"> {
  const steps = History.steps(history)
  const after = (at: number): number => (history.slots[at]?.place ?? -1) + 1
  const between = (at: number, until: number): number =>
    History.charsBetween(history, after(at), until) + (at < 0 ? history.fixedChars() : 0)
  const outputs: Context.Output[] = []
  let room = MAX_TOLD_CHARS
  for (let at = entries.length - 1; at >= first; at--) {
    const { ref, text, cut, sent } = entries[at]!
    const slot = history.slots[at]!
    const input = room > 0 ? slot.input() : undefined
    const inputChars = JSON.stringify(input ?? null).length
    const open = cut?.masked_from === undefined
    room -= OUTPUT_CHARS + Math.min(inputChars, MAX_INPUT_CHARS) + (open ? (text?.length ?? 0) : 0)
    const told = room > 0 && inputChars <= MAX_INPUT_CHARS
    outputs.push({
      ref,
      step: Math.max(0, steps[after(at)]! - 1),
      gap_chars: between(at - 1, after(at)),
      chars: text?.length ?? 0,
      tool: slot.tool,
      input: told ? (input ?? null) : null,
      text: told && open ? text : undefined,
      sent,
      cut,
    })
  }
  return {
    outputs: outputs.toReversed(),
    step: steps.at(-1)!,
    tail_chars: between(entries.length - 1, history.messages),
  }
}
