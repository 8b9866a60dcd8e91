export * as Lock from "./lock"
import { Database } from "bun:sqlite"
import { statSync } from "node:fs"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"

export interface Held {
  /** False once its file is deleted, as with the whole home. Another service could then start. */
  readonly holds: () => boolean
  readonly release: () => void
}

/**
 * The right to use a home's store; undefined while another process has it. It is a SQLite lock, because the system
 * drops that one when its holder dies, on every platform.
 */
export function attempt(home: string): Held | undefined {
  Home.ensureFolder(home)
  const file = join(home, "service.lock")
  const db = new Database(file)
  try {
    db.run("PRAGMA journal_mode = MEMORY")
    db.run("BEGIN EXCLUSIVE")
    const inode = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino
    const own = inode()
    return { holds: () => own !== undefined && inode() === own, release: () => db.close() }
  } catch (error) {
    db.close()
    if ((error as NodeJS.ErrnoException).code?.startsWith("SQLITE_BUSY")) return undefined
    throw error
  }
}
