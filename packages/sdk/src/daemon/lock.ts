export * as Lock from "./lock"
import { Database } from "bun:sqlite"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"

export interface Held {
  readonly release: () => void
}

/**
 * The right to use a home's store; undefined while another process has it. It is a SQLite lock, because the system
 * drops that one when its holder dies, on every platform.
 */
export function attempt(home: string): Held | undefined {
  Home.ensureFolder(home)
  const db = new Database(join(home, "service.lock"))
  try {
    db.run("PRAGMA journal_mode = MEMORY")
    db.run("BEGIN EXCLUSIVE")
    return { release: () => db.close() }
  } catch (error) {
    db.close()
    if ((error as NodeJS.ErrnoException).code?.startsWith("SQLITE_BUSY")) return undefined
    throw error
  }
}
