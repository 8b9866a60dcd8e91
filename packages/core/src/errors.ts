export * as Errors from "./errors"
import { Schema } from "effect"
import type { SqlError } from "effect/sql/SqlError"

const fields = { message: Schema.String }

export class Invalid extends Schema.TaggedError<Invalid>()("Core.Invalid", fields) {}
export class NotFound extends Schema.TaggedError<NotFound>()("Core.NotFound", fields) {}
export class Conflict extends Schema.TaggedError<Conflict>()("Core.Conflict", fields) {}

/** The store failed. Nothing was half done, and a retry may help. */
export type Store = SqlError
export type Any = Invalid | NotFound | Conflict | Store

/** The driver wraps the database's own words, which are the ones that help. */
export function causeOf(error: Store): string {
  const { cause, message } = error.reason
  return cause instanceof Error ? cause.message : (message ?? error.message)
}

export const RESTORE_ADVICE =
  "`tenure restore FILE` replaces it with a backup, and keeps the damaged file beside it. With no backup, move the file away and run `tenure import`."

/** What went wrong with the store, and what the user can do about it. */
export function explain(error: Store): string {
  const cause = causeOf(error)
  if (/malformed|not a database/i.test(cause)) return `The store is damaged (${cause}). ${RESTORE_ADVICE}`
  if (/is full|no space|disk I\/O/i.test(cause))
    return `The store cannot be written (${cause}). Free some space on its disk; nothing stored is lost.`
  return `The store failed: ${cause}`
}
