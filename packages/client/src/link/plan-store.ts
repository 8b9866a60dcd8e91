export * as PlanStore from "./plan-store"
import { createHash } from "node:crypto"
import { readFileSync, rmSync } from "node:fs"
import { readdir, rm, stat } from "node:fs/promises"
import { join } from "node:path"
import type { Plan } from "@tenure/schema/plan"
import { Home } from "./home"

export type Key = Pick<Plan.Request, "host" | "session" | "directory" | "parent">

/** The last plan of each session, kept on disk too, so that requests stay the same while the service is away. */
export interface Interface {
  /** Whether this process has used a plan for the session yet. */
  readonly has: (key: Key) => boolean
  /** A session that never had a plan gets the system text of the latest one in its directory. */
  readonly recall: (key: Key) => Plan.Info
  /** Takes the service's plan, if it gave one in time, and returns the plan to apply. */
  readonly keep: (key: Key, given: Plan.Info | undefined) => Plan.Info
}

/** `borrowed`: the system text went out before the service had given one, and to change it would break the cache. */
type Kept = Plan.Info & { readonly borrowed?: true }
type Entry = { plan: Kept; written?: string }

const MAX_SESSIONS_IN_MEMORY = 256
const MAX_AGE_MS = 14 * 86_400_000

export const folder = (home: string): string => join(home, "plans")

export const path = (home: string, name: string): string =>
  join(folder(home), `${createHash("sha256").update(name).digest("hex").slice(0, 32)}.json`)

const ofSession = ({ host, session }: Key): string => `${host}\nsession\n${session}`
const ofDirectory = ({ host, directory }: Key): string => `${host}\ndirectory\n${directory}`

export function remove(home: string, key: Key): void {
  for (const name of [ofSession(key), ofDirectory(key)]) rmSync(path(home, name), { force: true })
}

async function prune(home: string): Promise<void> {
  for (const name of await readdir(folder(home))) {
    const file = join(folder(home), name)
    if ((await stat(file)).mtimeMs < Date.now() - MAX_AGE_MS) await rm(file)
  }
}

export function create(home: string, onError: (error: unknown) => void): Interface {
  const held = new Map<string, Entry>()

  function read(name: string): Kept | undefined {
    try {
      return JSON.parse(readFileSync(path(home, name), "utf8")) as Kept
    } catch {
      return undefined
    }
  }

  function hold(name: string, plan: Kept): Entry {
    const entry = held.get(name) ?? { plan }
    entry.plan = plan
    // Setting it anew keeps the map in order of use.
    held.delete(name)
    held.set(name, entry)
    if (held.size > MAX_SESSIONS_IN_MEMORY) held.delete(held.keys().next().value!)
    return entry
  }

  function save(name: string, plan: Kept): void {
    const entry = hold(name, plan)
    setTimeout(() => {
      const text = JSON.stringify(entry.plan)
      try {
        if (text !== entry.written) Home.writePrivate(path(home, name), text)
        entry.written = text
      } catch (error) {
        onError(error)
      }
    })
  }

  const own = (key: Key): Kept | undefined => held.get(ofSession(key))?.plan ?? read(ofSession(key))
  const recall = (key: Key): Kept => own(key) ?? { system: read(ofDirectory(key))?.system, borrowed: true }

  // There may be no folder yet, and another shim may be at the same files.
  prune(home).catch(() => {})
  return {
    has: (key) => held.has(ofSession(key)),
    recall,
    keep(key, given) {
      if (given && key.parent === undefined) save(ofDirectory(key), { system: given.system })
      const before = own(key)
      const plan: Kept =
        given && before?.borrowed ? { ...given, system: before.system, borrowed: true } : (given ?? recall(key))
      const { nudge: _nudge, notice: _notice, stop: _stop, fix: _fix, context: _context, ...lasting } = plan
      save(ofSession(key), lasting)
      return plan
    },
  }
}
