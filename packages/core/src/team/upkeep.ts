export * as Upkeep from "./upkeep"
import { Clock, Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Background } from "../effect/background"
import { Tombstones } from "../retention/tombstones"
import { Settings } from "../setting/settings"
import { Sql } from "../store/sql"
import { Presence } from "./presence"

const SETTINGS_EVERY_MS = 1000
const TOMBSTONES_EVERY_MS = 10_000
const HOUR_MS = 3_600_000
const MACHINE_KEPT_MS = 24 * HOUR_MS

/** Keeps what a node holds in memory in step with the other nodes, and drops the machines that are long gone. */
export const run = Effect.gen(function* () {
  const sql = yield* SqlClient
  const settings = yield* Settings.Service
  const tombstones = yield* Tombstones.Service
  const forget = Effect.flatMap(Clock.currentTimeMillis, (now) => Presence.forgetBefore(sql, now - MACHINE_KEPT_MS))
  const reloads = [
    Background.every("Reloading the settings", SETTINGS_EVERY_MS, settings.reload),
    Background.every("Reloading what was forgotten", TOMBSTONES_EVERY_MS, tombstones.reload),
  ]
  const work = [Background.every("Forgetting machines", HOUR_MS, forget), ...(Sql.isShared(sql) ? reloads : [])]
  yield* Effect.all(work, { concurrency: "unbounded" })
})
