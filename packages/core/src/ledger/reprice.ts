export * as Reprice from "./reprice"
import { Array, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Members } from "../session/members"
import { General } from "../setting/general"
import { Settings } from "../setting/settings"
import { Requests } from "./requests"

const SESSIONS_PER_TRANSACTION = 50

/** A user's own prices hold for the past too: one is usually set because a report said "unknown". */
export const layer = Layer.effectDiscard(
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const members = yield* Members.Service
    const settings = yield* Settings.Service

    const reprice = Effect.fnUntraced(function* (keys: readonly string[]) {
      const known = yield* members.lock(keys)
      const changed: Requests.Row[] = []
      for (const [key, rows] of Map.groupBy(yield* Requests.of(sql, keys), (row) => row.session)) {
        const own = (yield* settings.values(known.get(key)!)).get(General.prices)
        for (const row of rows) {
          const fresh = Requests.priced(row, own)
          if (fresh.cost !== row.cost) changed.push(fresh)
        }
      }
      yield* members.save(yield* Requests.charge(sql, known, changed))
    }, sql.withTransaction)

    const all = Effect.gen(function* () {
      const keys = (yield* sql<{ key: string }>`SELECT key FROM session`).map((row) => row.key)
      for (const chunk of Array.chunksOf(keys, SESSIONS_PER_TRANSACTION))
        yield* Effect.andThen(reprice(chunk), Effect.yieldNow)
    })

    settings.onChange((name) => (name === General.prices.name ? Effect.uninterruptible(all) : Effect.void))
  }),
)
