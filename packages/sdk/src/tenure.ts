export * as Tenure from "./tenure"
import type { Client } from "@tenure/client"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Version } from "@tenure/client/link/version"
import { makeRuntime } from "@tenure/core/effect/run-service"
import { Process } from "@tenure/server/process"
import { Server } from "@tenure/server/server"
import { Effect, Layer } from "effect"
import { HttpServer } from "effect/http"
import { Address } from "./daemon/address"
import { Service } from "./service"
import { Store } from "./store"

export interface Instance {
  readonly url: string
  readonly token: string
  readonly client: Client
  readonly close: () => Promise<void>
}

/** Runs a Tenure of its own inside this process, on a free loopback port. No other service may be using `home`. */
export async function start({ home }: { readonly home: string }): Promise<Instance> {
  const token = Address.newToken()
  const version = Version.current
  const stop: Effect.Effect<void> = Effect.sync(() => void setTimeout(() => void runtime.dispose()))
  const runtime = makeRuntime(
    HttpServer.HttpServer,
    Service.layer(home).pipe(
      Layer.provide(
        Layer.succeed(Process.Service, { version, token, answersTo: Server.isLoopback, touch: () => {}, stop }),
      ),
      Layer.provideMerge(Layer.effect(HttpServer.HttpServer, Server.listen(0))),
      Layer.provide(Store.layer(home)),
    ),
  )
  const url = `http://${Server.LOOPBACK}:${await runtime.runPromise((server) => Effect.succeed(Server.portOf(server)))}`
  return { url, token, client: DaemonFile.client({ url, token, version, pid: process.pid }), close: runtime.dispose }
}
