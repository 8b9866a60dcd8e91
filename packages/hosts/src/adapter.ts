export * as Adapter from "./adapter"
import type { Launch } from "@tenure/client/link/launch"
import type { Host } from "@tenure/schema/host"
import type { Work } from "@tenure/schema/work"
import type { Piece } from "./history/piece"
import type { Hook } from "./hook/hook"
import type { Transcript } from "./transcript/transcript"

/** What `install` or `uninstall` did. */
export interface Change {
  /** The files and folders written or removed. Empty when all was as wanted already. */
  readonly changed: readonly string[]
  /** What is left for the user to do, one sentence each. */
  readonly steps: readonly string[]
}

export interface Diagnosis {
  /** The host's config names Tenure. */
  readonly installed: boolean
  /** Each names its cause and its remedy. A host without Tenure has none. */
  readonly problems: readonly string[]
}

/**
 * One host, as the CLI sees it. `env` is the user's environment: it says where the host and its config are, so an
 * adapter never reads `process.env` or `os.homedir()` itself.
 */
export interface Interface extends Host.Profile {
  /** Whether this user seems to have the host. */
  readonly present: (env: NodeJS.ProcessEnv) => boolean
  /** Safe to repeat. Rejects with the cause, and leaves the config as it was, when that cannot be read. */
  readonly install: (target: Launch.Target, env: NodeJS.ProcessEnv) => Promise<Change>
  readonly uninstall: (target: Launch.Target, env: NodeJS.ProcessEnv) => Promise<Change>
  readonly doctor: (target: Launch.Target, env: NodeJS.ProcessEnv) => Promise<Diagnosis>
  /** Makes a side call by the host's own command, within `call.limit_ms`. A failure is an outcome with `error`. */
  readonly oneShot: (call: Work.SideCallItem, directory: string, env: NodeJS.ProcessEnv) => Promise<Work.Outcome>
  /** For a host that calls `tenure hook` or `POST /api/hook/:host`. */
  readonly hooks?: Hook.Dialect
  /** For a host that keeps its history in files of JSON lines. */
  readonly transcript?: Transcript.Format
  /** For a host that keeps it in another way. */
  readonly history?: Piece.Finder
}

export const userHome = (env: NodeJS.ProcessEnv): string => {
  const home = process.platform === "win32" ? env.USERPROFILE : env.HOME
  if (!home) throw new Error("The environment names no home folder: set HOME (USERPROFILE on Windows).")
  return home
}
