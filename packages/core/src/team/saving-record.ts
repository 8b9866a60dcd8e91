export * as SavingRecord from "./saving-record"
import type { Team } from "@tenure/schema/team"
import { Effect } from "effect"
import type { SqlClient } from "effect/sql/SqlClient"
import { Tally } from "../context/saving/tally"
import type { Errors } from "../errors"
import { Stale } from "../ledger/stale"
import { Member } from "../session/member"
import { Sql } from "../store/sql"

// Cuts are made and booked on a session's own machine. The team gets the sums, so that its report shows both sides.

export const MAX_ROWS = 200

type Stored<A> = Effect.Effect<A, Errors.Store>

const rowOf = ({ host, session, ...sums }: Team.Saved) => ({ ...sums, session: Member.keyOf({ host, session }) })

export const unforwarded = (sql: SqlClient): Stored<readonly Team.Saved[]> =>
  sql<Team.Saved>`SELECT host, id AS session, at, mechanism, shadow, ${sql.literal(Tally.COLUMNS.join(", "))}
    FROM context_saving JOIN session ON session.key = context_saving.session WHERE forwarded IS NULL LIMIT ${MAX_ROWS}`

/** A row that has grown in the meantime stays unmarked, and goes again. */
export const markForwarded = (sql: SqlClient, saving: Team.Saved): Stored<unknown> =>
  sql`UPDATE context_saving SET forwarded = 1 WHERE ${Sql.matching(sql, rowOf(saving))}`

/** The latest sums win, so a repeat changes nothing. */
export const store = (sql: SqlClient, saving: Team.Saved): Stored<unknown> =>
  Effect.andThen(
    sql`INSERT INTO context_saving ${sql.insert(rowOf(saving))}
      ON CONFLICT (session, at, mechanism, shadow) DO UPDATE SET ${Sql.excluded(sql, Tally.COLUMNS)}`,
    Stale.times(sql, [saving.at]),
  ).pipe(sql.withTransaction)
