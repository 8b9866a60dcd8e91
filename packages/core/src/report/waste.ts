export * as Waste from "./waste"
import type { Report } from "@tenure/schema/report"
import type { Saving } from "@tenure/schema/saving"
import { Usage } from "../ledger/usage"
import type { Sums } from "./sums"

/** The kind of tally that holds the cost of the requests whose tool calls were read. */
export const STUDIED = "studied"
/** The kind that holds what cuts would have saved in sessions that were imported, or ran in shadow. */
export const WOULD_SAVE = "would_save"

/** The mechanism whose saving is no longer waste. */
const CUT_BY: Partial<Record<string, Saving.Mechanism>> = { unused_tools: "tools", stale_output: "mask" }

const KINDS: Readonly<Record<Report.WasteKind, Pick<Report.Waste, "title" | "remedy">>> = {
  expired_cache: {
    title: "Expired caches",
    remedy:
      "Compact before a break, or start a new session after it. Tenure masks old output once a cache has expired.",
  },
  broken_cache: {
    title: "Broken caches",
    remedy: "Keep the model, the tools and the instructions the same within a session.",
  },
  unused_tools: {
    title: "Unused tools",
    remedy: "Tenure leaves them out of requests: see `tenure tools`. Remove MCP servers that no project uses.",
  },
  stale_output: {
    title: "Stale output",
    remedy: "Tenure trims output as it arrives, and masks old output when that pays, as far as the host allows.",
  },
  loops: {
    title: "Loops",
    remedy: "Tenure's guard nudges a stuck agent: see `tenure guard`. Give unattended runs a budget.",
  },
  repeated_failures: {
    title: "Repeated failures",
    remedy: "Tenure starts later sessions with the fix: see `tenure facts`.",
  },
}

/** Every kind, dearest first. */
export function list(sums: ReadonlyMap<string, Sums.Info>): Report.Waste[] {
  return Object.entries(KINDS)
    .map(([kind, { title, remedy }]) => {
      const { count = 0, input = 0, cost = 0 } = sums.get(kind) ?? {}
      const cut = sums.get(CUT_BY[kind] ?? "")
      const tokens = Math.max(0, input - (cut?.input ?? 0))
      return {
        kind: kind as Report.WasteKind,
        title,
        count,
        tokens,
        cost: Usage.dollars(cost - Math.max(0, cut?.cost ?? 0)),
        remedy,
      }
    })
    .sort((left, right) => right.cost - left.cost)
}
