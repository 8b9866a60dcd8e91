export * as Self from "./self"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import type { Launch } from "@tenure/client/link/launch"

declare const TENURE_BUILD: string | undefined

/** In the single executable, the fingerprint of the sources that it was built from. */
export const build: string | undefined = typeof TENURE_BUILD === "undefined" ? undefined : TENURE_BUILD

/** Without these flags Bun would load the `.env` and run the `bunfig.toml` of whichever project it starts in. */
const fromSource = [
  "--no-env-file",
  `--config=${join(import.meta.dir, "..", "bunfig.toml")}`,
  join(import.meta.dir, "main.ts"),
]
const command = [process.execPath, ...(build ? [] : fromSource)]

/** This very CLI, and the user's home for it. */
export const target = (env: NodeJS.ProcessEnv = process.env): Launch.Target => ({ home: Home.locate(env), command })
