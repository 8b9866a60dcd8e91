export * as Service from "./service"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Core } from "@tenure/core/core"
import { Background } from "@tenure/core/effect/background"
import { Machine } from "@tenure/core/machine"
import { Hosts } from "@tenure/hosts/hosts"
import { Process } from "@tenure/server/process"
import { Server } from "@tenure/server/server"
import { Effect, Layer } from "effect"
import { PageSource } from "./dashboard/page-source"
import { ForgottenFiles } from "./forgotten-files"
import { Answers } from "./hook/answers"
import { Watcher } from "./hook/watcher"
import { SpoolDrain } from "./spool-drain"
import { Forwarding } from "./team/forwarding"
import type { Role } from "./team/role"

const DRAIN_EVERY_MS = 5000

const machine = (role: Role.Info) =>
  Layer.succeed(Machine.Service, {
    hosts: Hosts.all,
    isAlive: DaemonFile.isAlive,
    id: role.kind === "node" ? role.machine : undefined,
    inTeam: role.kind === "member",
  })

const clockwork = Layer.effectDiscard(
  Effect.gen(function* () {
    const scope = yield* Effect.scope
    const { drain } = yield* Process.Spooled
    // Spooled events come first, or the timer would take a session for quiet that only went unheard.
    const work = Effect.andThen(
      Background.survive("Draining the spool", drain, undefined),
      Effect.all([Core.run, Background.every("Draining the spool", DRAIN_EVERY_MS, drain)], {
        concurrency: "unbounded",
      }),
    )
    // Its polls would drown the traces of requests.
    yield* Effect.forkIn(Effect.withTracerEnabled(work, false), scope)
  }),
)

/** Core, hosts and the API as one running whole, given a store, a `Process` and a server that listens. */
export const layer = (home: string, role: Role.Info = { kind: "alone" }) =>
  Layer.mergeAll(Server.layer, clockwork, ForgottenFiles.layer(home)).pipe(
    Layer.provide([Answers.layer, PageSource.layer]),
    Layer.provideMerge(SpoolDrain.layer(home)),
    Layer.provide(Watcher.layer(home)),
    Layer.provide(Forwarding.layer(home, role)),
    Layer.provideMerge(Core.layer),
    Layer.provide(machine(role)),
  )
