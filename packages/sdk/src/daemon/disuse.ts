export * as Disuse from "./disuse"
import { Spool } from "@tenure/client/link/spool"
import { Background } from "@tenure/core/effect/background"
import { General } from "@tenure/core/setting/general"
import { Settings } from "@tenure/core/setting/settings"
import { Overview } from "@tenure/core/status/overview"
import { Clock, Effect } from "effect"

const CHECK_MS = 2000

/** Ends once the service has gone unused for `idle_exit_ms` with nothing pending. */
export const wait = Effect.fn("Disuse.wait")(function* (home: string, usedAt: () => number) {
  const settings = yield* Settings.Service
  const overview = yield* Overview.Service
  while (true) {
    yield* Effect.sleep(CHECK_MS)
    const limit = (yield* settings.values({})).get(General.idleExitMs)
    if (limit === 0 || (yield* Clock.currentTimeMillis) - usedAt() < limit) continue
    if (
      Spool.files(home).length === 0 &&
      !(yield* Background.survive("Looking for pending work", overview.pending, true))
    )
      return
  }
})
