// The peer that import and reports are held against.
export * as Ccusage from "./ccusage"
import { chmodSync } from "node:fs"
import { join } from "node:path"
import { Binary } from "@tenure/hosts/rehearsal/binary"

export const PIN: Binary.Pin = { package: "ccusage", version: "20.0.24", bin: "ccusage" }
export const DAILY = ["daily", "--json", "--offline"]

/** Its native program, so that no time goes to the Node script that starts it. */
export async function program(): Promise<string> {
  const scope = join(await Binary.ensure(PIN), "..", "..", "..", "@ccusage")
  const [path] = new Bun.Glob("*/bin/ccusage*").scanSync({ cwd: scope, absolute: true })
  if (!path) throw new Error("ccusage has no program for this platform.")
  chmodSync(path, 0o755)
  return path
}

export function totals(json: string) {
  const sums = JSON.parse(json).totals
  return {
    tokens: {
      input: sums.inputTokens,
      cache_read: sums.cacheReadTokens,
      cache_write: sums.cacheCreationTokens,
      // It counts Gemini's thoughts in the total and the cost, but not as output.
      output: sums.totalTokens - sums.inputTokens - sums.cacheReadTokens - sums.cacheCreationTokens,
    },
    cost: (sums.totalCost ?? sums.costUSD) as number,
  }
}
