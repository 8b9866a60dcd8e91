export * as Keeper from "./keeper"
import type { Context } from "@tenure/schema/context"
import type { Tool } from "@tenure/schema/tool"
import { Marker } from "../marker"
import { Offer } from "../offer"
import { History } from "./history"
import { Memory } from "./memory"
import { Outputs } from "./outputs"

/** No service knows this token, so one that is up says so at once, and only then is the whole history sent. */
const LOST = "lost"

export interface Options {
  readonly notes: Iterable<Memory.Note>
  /** Must have stored the note when it returns. */
  readonly keep: (note: Memory.Note) => void
  /** Gives nothing when the service does not answer in time. It never rejects. One with no token may take longer. */
  readonly ask: (question: Context.Question) => Promise<Context.Answer | undefined>
}

/**
 * One session's cuts, in the shim. The service decides, but only the shim knows what the model was sent. So what has
 * gone out stays as it went, whatever becomes of the service, until an answer masks it or a tool comes back.
 */
export interface Interface {
  /** Before each of the agent's requests: asks for new cuts, and applies all. */
  readonly prepare: (history: History.Info) => Promise<void>
  /** Applies the cuts that there are to another request over the same history, such as a compaction. */
  readonly repeat: (history: History.Info) => void
  readonly hidden: () => ReadonlyArray<string>
  /** The session has no use for the recall tool. */
  readonly untouched: () => boolean
  /** What the recall tool answers. */
  readonly recall: (input: unknown) => string
}

export function create({ notes, keep, ask }: Options): Interface {
  const memory = Memory.of(notes)
  const outputs = Outputs.make()
  const { entries, byRef } = outputs
  let offers: ReadonlyArray<Tool.Offer> = []
  /** What the service has: its token, and the offers that it knows. */
  let told: { readonly token: string; readonly offers?: string } | undefined
  let returned = false

  function note(change: Memory.Note): void {
    Memory.add(memory, change)
    keep(change)
  }

  function unhide(names: ReadonlyArray<string>): void {
    const hidden = memory.hidden?.filter((name) => !names.includes(name))
    if (hidden?.length === memory.hidden?.length) return
    returned = true
    note({ hidden })
  }

  /** The tools through which one that is not hidden is called. */
  function carriers(hidden: ReadonlyArray<string>): string[] {
    return offers.flatMap(({ name, via }) => (via && !hidden.includes(name) ? via : []))
  }

  /** Also brings back the tool that it is called through, or those that are called through it. */
  function bringBack(asked: string): string[] {
    const words = [asked, ...asked.split(".")].map((word) => word.toLowerCase())
    const names = memory.hidden?.filter((name) => words.some((word) => Offer.covers(name.toLowerCase(), word))) ?? []
    const related = offers.flatMap(({ name, via }) =>
      via && names.includes(name) ? via : via && names.includes(via) ? name : [],
    )
    unhide([...names, ...related])
    return names
  }

  async function consult(history: History.Info, known: number): Promise<Context.Answer | undefined> {
    const offered = JSON.stringify(offers)
    const { token, offers: toldOffers } = told ?? {}
    told = { token: LOST }
    const answer = await ask({
      ...Outputs.tell(entries, token === undefined ? 0 : known, history),
      token,
      idle_ms: memory.at === undefined ? undefined : Math.max(0, Date.now() - memory.at),
      way_back: (memory.wayBack ?? false) && !memory.untouched,
      offers: offered === toldOffers || offers.length === 0 ? undefined : offers,
      hidden: memory.hidden,
      returned,
    })
    if (answer?.token !== undefined) told = { token: answer.token, offers: offered }
    if (!answer || answer.token !== undefined || token === undefined) return answer
    told = undefined
    return consult(history, 0)
  }

  function apply(shown: ReadonlyArray<Outputs.Entry>, { slots }: History.Info): void {
    if (memory.wayBack) shown.forEach((entry, at) => entry.shown !== undefined && slots[at]!.show(entry.shown))
  }

  return {
    async prepare(history) {
      // A compaction or an undo has taken outputs away.
      if (Outputs.rewind(outputs, history)) told = { token: LOST }
      const known = entries.length
      Outputs.extend(outputs, history, memory)
      offers = history.offers
      const { wayBack = memory.wayBack } = history
      if (wayBack !== memory.wayBack) note({ wayBack })
      // An agent that calls a hidden tool has asked for it.
      for (let at = known; at < entries.length; at++) if (!entries[at]!.sent) bringBack(history.slots[at]!.tool)
      unhide(carriers(memory.hidden ?? []))

      const answer = await consult(history, known)
      const cuts = answer?.cuts ?? []
      for (const cut of cuts) Outputs.show(byRef.get(cut.ref)!, cut)
      for (let at = known; at < entries.length; at++) entries[at]!.sent = true
      // Hiding a tool from a session that is under way would break its cache.
      const begun = !memory.hidden && History.steps(history).at(-1)! > 0
      const unused = (!begun && answer?.hidden) || []
      const opening = !memory.hidden && {
        hidden: unused.filter((name) => !carriers(unused).includes(name)),
        untouched: answer?.untouched,
      }
      returned = false
      apply(entries, history)
      note({ ...opening, ...(cuts.length > 0 && { cuts }), at: Date.now(), sent: entries.at(-1)?.ref })
    },
    repeat(history) {
      const own = Outputs.make()
      Outputs.extend(own, history, memory)
      apply(own.entries, history)
      note({ at: Date.now() })
    },
    hidden: () => (memory.wayBack ? (memory.hidden ?? []) : []),
    untouched: () => memory.untouched ?? false,
    recall(input) {
      const id = Marker.idIn(input)
      const original = byRef.get(id)?.text
      if (original !== undefined) return original
      const names = bringBack(id)
      if (names.length > 0) return `Available from now on: ${names.join(", ")}.`
      return `No output in this conversation has the ID "${id}", and no hidden tool has that name. Make the call again instead.`
    },
  }
}
