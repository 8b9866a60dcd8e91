export * as Backup from "./backup"
import { Database } from "bun:sqlite"
import { existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { Inspect } from "@tenure/core/store/inspect"
import type { Migrations } from "@tenure/core/store/migrations"
import { Effect } from "effect"
import { Succession } from "./daemon/succession"
import { Store } from "./store"

/** A whole, consistent copy, even of a database that is being written. It appears under its name only once it is. */
function snapshot(from: string, to: string, adjust: string = "SELECT 1"): void {
  const draft = `${to}.${process.pid}.tmp`
  try {
    writeFileSync(draft, "", { mode: 0o600 })
    {
      using source = new Database(from, { readonly: true })
      source.run("VACUUM INTO ?", [draft])
      using copy = new Database(draft)
      copy.run(adjust)
    }
    renameSync(draft, to)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** Copies the store into one new file, while the service goes on. */
export async function create(home: string, file: string): Promise<void> {
  if (!existsSync(Store.path(home))) throw new Error(`There is no store in ${home} yet.`)
  if (existsSync(file)) throw new Error(`${file} exists already. Name a new file.`)
  if (!existsSync(dirname(file))) throw new Error(`There is no folder ${dirname(file)}.`)
  await Effect.runPromise(Inspect.sqlite(Store.path(home), true))
  snapshot(Store.path(home), file)
}

/** Puts a backup in the store's place, and tells where the store that was there is kept. */
export async function restore(home: string, file: string): Promise<string | undefined> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no file ${file}.`)
  const format = await Effect.runPromise(Inspect.sqlite(file, true)).catch((error: Migrations.UnusableError) => {
    throw new Error(`${file} cannot be restored: ${error.fault ?? error.message}`)
  })
  if (format === 0) throw new Error(`${file} cannot be restored: it is empty.`)

  const outcome = await Succession.take(home, () => true)
  const store = Store.path(home)
  const [incoming, kept] = [`${store}.restoring`, `${store}.replaced-${Date.now()}`]
  try {
    // A side call that was waiting when the backup was made may have been paid for since.
    snapshot(file, incoming, "UPDATE side_call SET deadline = 0 WHERE ended_at IS NULL")
    for (const part of ["", "-wal", "-shm"]) if (existsSync(store + part)) renameSync(store + part, kept + part)
    renameSync(incoming, store)
  } finally {
    if ("lock" in outcome) outcome.lock.release()
  }
  return existsSync(kept) ? kept : undefined
}
