import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Clock, Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { KnownHosts } from "../known-hosts"
import { OneShot } from "../one-shot"
import { Self } from "../self"

/** Work that takes longer than this to turn up waits for the host's return. */
const PATIENCE_MS = 60_000
const WAIT_MS = 1000

/** A shim or hook leaves this behind, with its host's environment, when the host exits before its side calls are made. */
export const work = Command.make(
  "work",
  { host: Flag.String("host"), directory: Flag.String("directory") },
  Effect.fnUntraced(function* ({ directory, ...given }) {
    const host = yield* KnownHosts.named(given.host)
    let until = (yield* Clock.currentTimeMillis) + PATIENCE_MS
    while ((yield* Clock.currentTimeMillis) < until) {
      // A service that was stopped meanwhile stays stopped.
      if (!DaemonFile.readLive(Self.target().home)) return
      const { ran, expected } = yield* OneShot.round(host, { directory, wait_ms: WAIT_MS })
      if (ran === 0 && !expected) return
      if (ran > 0) until = (yield* Clock.currentTimeMillis) + PATIENCE_MS
    }
  }),
).pipe(Command.unlisted)
