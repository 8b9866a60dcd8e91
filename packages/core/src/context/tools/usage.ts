export * as Usage from "./usage"
import { Offer } from "@tenure/rules/offer"
import type { Tool } from "@tenure/schema/tool"
import { FromEvent } from "../../call/from-event"

/** A tool that was never called is hidden after this many sessions that had it. */
export const UNUSED_SESSIONS = 3
/** A tool's return rewrites the whole cache, so one that is called now and then is cheaper left in. */
export const LAPSED_SESSIONS = 20
/** A tool that the host has stopped offering is no longer named to the agent. */
const ABSENT_SESSIONS = 3

const ALWAYS =
  /^(?:question|ask_?user\w*|\w*plan_?(?:mode|enter|exit)|structured_?output|tool_?search|invalid|tenure_\w+)$/i

/** What a project knows of one tool on one host. */
export type Record = {
  readonly name: string
  readonly via: string | null
  readonly chars: number
  /** The latest sessions in a row that did not call it, and that were not offered it. */
  readonly unused: number
  readonly absent: number
  readonly used_at: number | null
  readonly kept: number
}

/** A stretch of a session, with its children. */
export interface Lesson {
  readonly offers: ReadonlyArray<Tool.Offer>
  /** The names that were called. */
  readonly used: ReadonlySet<string>
  /** Whether this is the first stretch of its session that called a tool. */
  readonly counts: boolean
  readonly at: number
}

export function isEssential(name: string): boolean {
  return ALWAYS.test(name) || FromEvent.kindOf({ tool: name, input: null }) !== "other"
}

function fresh({ name, via, chars }: Tool.Offer): Record {
  return { name, via: via ?? null, chars, unused: 0, absent: 0, used_at: null, kept: 0 }
}

export function learn(records: ReadonlyArray<Record>, { offers, used, counts, at }: Lesson): Record[] {
  const offered = new Map(offers.map((offer) => [offer.name, fresh(offer)]))
  const known = new Map([...offered, ...records.map((record) => [record.name, record] as const)])
  return Array.from(known.values(), (before) => {
    const offer = offered.get(before.name)
    if (!offer) return { ...before, absent: before.absent + Number(counts) }
    const record = { ...before, absent: 0, chars: offer.chars, via: offer.via }
    const called = [...used].some((tool) => Offer.covers(record.name, tool))
    return called ? { ...record, unused: 0, used_at: at } : { ...record, unused: record.unused + Number(counts) }
  })
}

/** Imported history tells which tools were called, but not which were on offer or how large they are. */
export function seed(records: ReadonlyArray<Record>, { used, at }: Pick<Lesson, "used" | "at">): Record[] {
  const unknown = [...used].filter((tool) => !records.some(({ name }) => Offer.covers(name, tool)))
  return [...records, ...unknown.map((name) => fresh({ name, chars: 0 }))].map((record) =>
    [...used].some((tool) => Offer.covers(record.name, tool)) ? { ...record, unused: 0, used_at: at } : record,
  )
}

/** The first offers that a project sees are taken to have stood in its imported sessions too. Later ones are new. */
export function inherit(
  records: ReadonlyArray<Record>,
  offers: ReadonlyArray<Tool.Offer>,
  imported: number,
): ReadonlyArray<Record> {
  if (records.some(({ chars }) => chars > 0)) return records
  const unknown = offers.filter((offer) => !records.some(({ name }) => name === offer.name))
  return [
    ...records,
    ...unknown.map((offer) => {
      const used_at = records.find(({ name }) => Offer.covers(offer.name, name))?.used_at ?? null
      return { ...fresh(offer), used_at, unused: used_at === null ? imported : 0 }
    }),
  ]
}

export function stateOf(record: Record, all: ReadonlyArray<Record>): Tool.Info["state"] {
  if (isEssential(record.name)) return "essential"
  if (record.kept) return "kept"
  const unused = record.unused >= (record.used_at === null ? UNUSED_SESSIONS : LAPSED_SESSIONS)
  const carries = (inner: Record): boolean =>
    inner.via === record.name && isOffered(inner) && stateOf(inner, []) !== "hidden"
  return unused && !all.some(carries) ? "hidden" : "shown"
}

export function isOffered(record: Record): boolean {
  return record.absent < ABSENT_SESSIONS
}
