export * as Self from "./self"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import type { Launch } from "@tenure/client/link/launch"

/** Without these flags Bun would load the `.env` and run the `bunfig.toml` of whichever project it starts in. */
const command = [
  process.execPath,
  "--no-env-file",
  `--config=${join(import.meta.dir, "..", "bunfig.toml")}`,
  join(import.meta.dir, "main.ts"),
]

/** This very CLI, and the user's home for it. */
export const target = (env: NodeJS.ProcessEnv = process.env): Launch.Target => ({ home: Home.locate(env), command })
