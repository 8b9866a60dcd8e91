export * as Waste from "./waste"
import type { Report } from "@tenure/schema/report"
import { Usage } from "../ledger/usage"
import type { Sums } from "./sums"

/** The kind of tally that holds the cost of the requests whose tool calls were read. */
export const STUDIED = "studied"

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
      return { kind: kind as Report.WasteKind, title, count, tokens: input, cost: Usage.dollars(cost), remedy }
    })
    .sort((left, right) => right.cost - left.cost)
}
