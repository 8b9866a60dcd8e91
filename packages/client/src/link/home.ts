export * as Home from "./home"
import { mkdirSync, renameSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, join, resolve } from "node:path"

/** The folder that holds all of Tenure's state for this user. */
export function locate(env: NodeJS.ProcessEnv = process.env): string {
  if (env.TE_HOME) return resolve(env.TE_HOME)
  if (process.platform === "win32") return join(env.LOCALAPPDATA || join(homedir(), "AppData", "Local"), "tenure")
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "tenure")
  return join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "tenure")
}

export function ensureFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 })
}

/** Only the user can read the file, and nobody ever sees half of it. */
export function writePrivate(path: string, text: string): void {
  ensureFolder(dirname(path))
  const draft = `${path}.${process.pid}.tmp`
  writeFileSync(draft, text, { mode: 0o600 })
  renameSync(draft, path)
}
