export * as Bundle from "./bundle"
import { join } from "node:path"

/** The single executable has no sources, so its build defines this as the result of `build` for each entry. */
declare const TENURE_BUNDLES: Readonly<Record<string, string>> | undefined

/** Code that runs inside a host's process, by its path under `packages/`. */
export const ENTRIES = {
  opencode: "plugin/src/plugin.ts",
  claude: "hosts/src/claude/mod.ts",
  "opencode-tui": "plugin/src/tui.ts",
  pi: "hosts/src/pi/extension.ts",
} as const
export type Name = keyof typeof ENTRIES

/** One ES module that imports only Node's own. */
export async function build(name: Name): Promise<string> {
  if (typeof TENURE_BUNDLES !== "undefined") return TENURE_BUNDLES[name]!
  const entrypoints = [join(import.meta.dir, "..", "..", ENTRIES[name])]
  // Without the blanks go the comments that name each source by its path from the working directory.
  const { outputs } = await Bun.build({ entrypoints, target: "node", format: "esm", minify: { whitespace: true } })
  return outputs[0]!.text()
}
