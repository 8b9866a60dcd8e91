export * as CutLog from "./cut-log"
import { Splice } from "@tenure/rules/splice"
import type { Cut } from "@tenure/schema/cut"
import type { Saving } from "@tenure/schema/saving"
import type { Session } from "@tenure/schema/session"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../../errors"
import { Member } from "../../session/member"
import { Tally } from "./tally"

export type Entry = Omit<Saving.Cut, "at">

const removedChars = ({ chars, splices, masked_from }: Cut.Info): number =>
  (masked_from ?? chars) - Splice.shownChars(chars, splices)

export function entry(mechanism: Saving.Mechanism, count: number, chars: number): Entry[] {
  return count > 0 ? [{ mechanism, count, tokens: Math.max(0, Math.round(chars / Tally.CHARS_PER_TOKEN)) }] : []
}

/** What one request was the first to go without. */
export function entries(cuts: readonly Cut.Info[], tools: { readonly count: number; readonly chars: number }): Entry[] {
  const groups = Map.groupBy(cuts, ({ masked_from }): Saving.Mechanism => (masked_from === undefined ? "trim" : "mask"))
  const outputs = [...groups].flatMap(([mechanism, own]) =>
    entry(
      mechanism,
      own.length,
      own.reduce((sum, cut) => sum + removedChars(cut), 0),
    ),
  )
  return [...entry("tools", tools.count, tools.chars), ...outputs]
}

export const add = (
  sql: SqlClient,
  session: string,
  at: number,
  made: readonly Entry[],
): Effect.Effect<unknown, Errors.Store> =>
  Effect.forEach(made, (one) => sql`INSERT INTO context_cut ${sql.insert({ session, at, ...one })}`)

/** Of a session and its children, oldest first. */
export const list = (sql: SqlClient, ref: Session.Ref): Effect.Effect<readonly Saving.Cut[], Errors.Store> =>
  sql<Saving.Cut>`SELECT at, mechanism, count, tokens FROM context_cut
    WHERE session IN (SELECT session FROM context_session WHERE root = ${Member.keyOf(ref)}) ORDER BY at, mechanism`
