export * as Upkeep from "./upkeep"
import { Effect } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Background } from "../effect/background"
import { Tombstones } from "../retention/tombstones"
import { Settings } from "../setting/settings"
import { Sql } from "../store/sql"

const SETTINGS_EVERY_MS = 1000
const TOMBSTONES_EVERY_MS = 10_000

/** Keeps what a node holds in memory in step with the other nodes. */
export const run = Effect.gen(function* () {
  const sql = yield* SqlClient
  const settings = yield* Settings.Service
  const tombstones = yield* Tombstones.Service
  const reloads = [
    Background.every("Reloading the settings", SETTINGS_EVERY_MS, settings.reload),
    Background.every("Reloading what was forgotten", TOMBSTONES_EVERY_MS, tombstones.reload),
  ]
  if (Sql.isShared(sql)) yield* Effect.all(reloads, { concurrency: "unbounded" })
})
