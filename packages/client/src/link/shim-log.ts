export * as ShimLog from "./shim-log"
import { appendFileSync, statSync, truncateSync } from "node:fs"
import { join } from "node:path"
import { Home } from "./home"

const MAX_BYTES = 2 ** 20

export const path = (home: string): string => join(home, "shim.log")

/** A shim must not print or throw into its host, so its own faults go here. The text is redacted already. */
export function write(home: string, text: string): void {
  try {
    Home.ensureFolder(home)
    if ((statSync(path(home), { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) truncateSync(path(home))
    appendFileSync(path(home), `${new Date().toISOString()} ${text}\n`, { mode: 0o600 })
  } catch {
    // There is nowhere left to say it.
  }
}
