export * as Moment from "./moment"
import type { Flag } from "@tenure/schema/flag"
import type { Report } from "@tenure/schema/report"
import type { Saving } from "@tenure/schema/saving"
import type { SideCall } from "@tenure/schema/side-call"
import { Format } from "../format"

export const KINDS = [
  { kind: "miss", label: "Cache miss", plural: "Cache misses", tone: "warn" },
  { kind: "flag", label: "Flag", plural: "Flags", tone: "bad" },
  { kind: "cut", label: "Cut", plural: "Cuts", tone: "good" },
  { kind: "side_call", label: "Side call", plural: "Side calls", tone: "side" },
] as const

/** Something that happened in a session. */
export interface Info {
  readonly id: string
  readonly kind: (typeof KINDS)[number]["kind"]
  readonly at: number
  /** The request that it is drawn at, counted from 1. */
  readonly step: number
  readonly title: string
  readonly detail?: string
  readonly cost?: string
}

export interface Sources {
  readonly steps: readonly Report.Step[]
  readonly flags: readonly Flag.Info[]
  readonly cuts: readonly Saving.Cut[]
  readonly sideCalls: readonly SideCall.Info[]
}

const CAUSES: Readonly<Record<Report.Miss["cause"], string>> = {
  expired: "The cache expired during a pause",
  model: "The model changed",
  changed: "The start of the request changed",
}

const CUTS: Readonly<Record<Saving.Mechanism, (count: number) => string>> = {
  tools: (count) => `Hid ${Format.plural(count, "unused tool")}`,
  trim: (count) => `Trimmed ${Format.plural(count, "output")}`,
  mask: (count) => `Masked ${Format.plural(count, "old output")}`,
}

const OUTCOMES: Readonly<Record<Flag.Outcome, string>> = {
  judging: "The judge is looking",
  spared: "The judge saw no certain loop",
  unjudged: "Not certain, and there was no judge",
  dropped: "The agent moved on by itself",
  nudged: "The agent was nudged",
  reported: "Reported to you",
  stopped: "The agent was stopped",
  shadow: "Noted in shadow mode",
}

const PURPOSES: Partial<Record<string, string>> = { user: "Asked for by you" }

/** The first request that ended at or after a time, else the last one. */
function stepAt(steps: readonly Report.Step[], at: number): number {
  let [low, high] = [0, steps.length - 1]
  while (low < high) {
    const middle = (low + high) >> 1
    if (steps[middle]!.at < at) low = middle + 1
    else high = middle
  }
  return low + 1
}

/** Oldest first. */
export function list({ steps, flags, cuts, sideCalls }: Sources): Info[] {
  const misses = steps.flatMap(({ at, miss }, index) => {
    if (!miss) return []
    const detail = `${Format.count(miss.tokens)} tokens were paid for again.`
    return {
      kind: "miss" as const,
      at,
      step: index + 1,
      title: CAUSES[miss.cause],
      detail,
      cost: Format.usd(miss.cost),
    }
  })
  const others: Omit<Info, "id" | "step">[] = [
    ...flags.map(({ at, outcome, evidence, verdict, error }) => ({
      kind: "flag" as const,
      at,
      title: OUTCOMES[outcome],
      detail: [evidence, verdict?.reason, error].filter(Boolean).join("\n"),
    })),
    ...cuts.map(({ at, mechanism, count, tokens }) => ({
      kind: "cut" as const,
      at,
      title: CUTS[mechanism](count),
      detail: `About ${Format.count(tokens)} tokens fewer in each request from here on.`,
    })),
    ...sideCalls.map(({ at, purpose, state, model, text, error, cost, estimated, failure }) => ({
      kind: "side_call" as const,
      at,
      title: `${PURPOSES[purpose] ?? `For Tenure's ${purpose}`}, on ${model ?? "the host's model"}: ${failure ?? state}`,
      detail: error ?? (purpose === "user" ? text : undefined),
      cost: state === "answered" || cost !== undefined ? `${estimated && cost ? "about " : ""}${Format.usd(cost)}` : "",
    })),
  ]
  return [...misses, ...others.map((one) => ({ ...one, step: stepAt(steps, one.at) }))]
    .map((moment, index) => ({ ...moment, id: String(index) }))
    .sort((left, right) => left.at - right.at)
}
