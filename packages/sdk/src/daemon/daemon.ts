export * as Daemon from "./daemon"
import { existsSync, rmSync } from "node:fs"
import { join } from "node:path"
import { Connect } from "@tenure/client/link/connect"
import { DaemonFile } from "@tenure/client/link/daemon-file"
import { Home } from "@tenure/client/link/home"
import { Launch } from "@tenure/client/link/launch"
import { Version } from "@tenure/client/link/version"
import { Errors } from "@tenure/core/errors"
import { Process } from "@tenure/server/process"
import { Cause, type Context, Deferred, Effect, Layer, Schema } from "effect"
import { HttpServer } from "effect/http"
import type { SqlClient } from "effect/sql/SqlClient"
import { isSqlError } from "effect/sql/SqlError"
import { Service } from "../service"
import { Store } from "../store"
import { Role } from "../team/role"
import { Address } from "./address"
import { Disuse } from "./disuse"
import { Exposure } from "./exposure"
import type { Lock } from "./lock"
import { Log } from "./log"
import { Succession } from "./succession"
import { Traces } from "./traces"

export interface Options extends Exposure.Info {
  readonly home: string
  readonly port?: number
  /** Started on demand: it logs to its file alone, gives way to one in the foreground, and ends when unused. */
  readonly background: boolean
}

export class StartError extends Schema.TaggedError<StartError>()("Daemon.StartError", { message: Schema.String }) {}

const ORPHAN_CHECK_MS = 1000

/** With its files deleted, a service could be neither found nor stopped, and would store into nothing. */
const orphaned = Effect.fnUntraced(function* (home: string, lock: Lock.Held) {
  while (lock.holds() && existsSync(DaemonFile.path(home))) yield* Effect.sleep(ORPHAN_CHECK_MS)
  yield* Effect.logWarning(`The service's files in ${home} were deleted.`)
})

const serve = Effect.fnUntraced(function* (options: Options, lock: Lock.Held) {
  const { home, port, background } = options
  const role = Role.resolve(home, process.env)
  const store: Context.Context<SqlClient> = yield* role.kind === "node"
    ? Layer.build(Store.shared(role.database))
    : Layer.build(Store.layer(home))
  const { server, token, ...address } = yield* Address.bind(home, port, options.host)
  if (address.lostPort)
    yield* Effect.logWarning(`Another program holds port ${address.lostPort}, so the service moved.`)

  const stopped = yield* Deferred.make<void>()
  let usedAt = Date.now()
  const self = Process.Service.of({
    version: Version.current,
    token,
    answersTo: Exposure.answersTo(options),
    touch: () => void (usedAt = Date.now()),
    stop: Effect.asVoid(Deferred.succeed(stopped, undefined)),
  })
  const given = Layer.mergeAll(
    Layer.succeed(Process.Service, self),
    Layer.succeed(HttpServer.HttpServer, server),
    Layer.succeedContext(store),
  )
  const services = yield* Layer.build(Layer.provide(Service.layer(home, role), given))

  const url = `http://${Exposure.localHost(options)}:${address.port}`
  const team = role.kind !== "alone" || role.problem !== undefined
  const info: DaemonFile.Info = {
    url,
    token,
    pid: process.pid,
    version: self.version,
    background,
    team,
    node: role.kind === "node",
  }
  Home.writePrivate(DaemonFile.path(home), JSON.stringify(info))
  yield* Effect.addFinalizer(() => Effect.sync(() => lock.holds() && rmSync(DaemonFile.path(home), { force: true })))
  for (const stale of [Connect.failurePath(home), Launch.stampPath(home)]) rmSync(stale, { force: true })
  yield* Effect.logInfo(`Tenure ${self.version} listens on ${url}`)
  if (Exposure.isOpen(options))
    yield* Effect.logWarning(`Other machines can reach it on ${options.host}, in plain HTTP. Put TLS in front.`)

  const unused = background
    ? Effect.provideContext(
        Disuse.wait(home, () => usedAt),
        services,
      )
    : Effect.never
  yield* Effect.raceAllFirst([Deferred.await(stopped), unused, orphaned(home, lock)])
  yield* Effect.logInfo("Tenure stops")
}, Effect.scoped)

const succeed = Effect.fnUntraced(function* (options: Options): Effect.fn.Return<void, unknown> {
  const replaces = (other: DaemonFile.Info): boolean =>
    Launch.supersedes(other) ||
    (!options.background && other.background === true && !Version.isOlder(Version.current, other.version))
  const outcome = yield* Effect.promise(() => Succession.take(options.home, replaces))
  if ("lock" in outcome) return yield* Effect.ensuring(serve(options, outcome.lock), Effect.sync(outcome.lock.release))
  if (options.background) return
  const { url, pid, node, token } = outcome.incumbent
  const { port } = options
  if (!node || !Role.database(process.env) || !port || port === Number(new URL(url).port))
    return yield* new StartError({
      message: `The service runs already, at ${url} (process ${pid}). \`tenure stop\` ends it.`,
    })
  // Nodes share their store anyway. A further one keeps its files apart, and takes the token in `daemon.json` too.
  const home = join(options.home, `node-${port}`)
  Address.save(home, { port, token })
  return yield* succeed({ ...options, home })
})

/** Whoever started it on demand sees no output, so the reason is left where they look. */
function report({ home, background }: Options, cause: Cause.Cause<unknown>): Effect.Effect<never, StartError> {
  if (Cause.hasInterruptsOnly(cause)) return Effect.interrupt
  const error = Cause.squash(cause)
  const message = isSqlError(error) ? Errors.explain(error) : error instanceof Error ? error.message : String(error)
  const leave = Effect.andThen(
    Effect.logError(message),
    Effect.try(() => Home.writePrivate(Connect.failurePath(home), message)),
  )
  return Effect.andThen(background ? Effect.ignore(leave) : Effect.void, Effect.fail(new StartError({ message })))
}

/** Runs the user's one service until it is stopped. */
export const run = (options: Options): Effect.Effect<void, StartError> =>
  succeed(options).pipe(
    Effect.catchCause((cause) => report(options, cause)),
    Effect.provide(
      Layer.provideMerge(Traces.layer(process.env.TE_OTLP_URL), Log.layer(options.home, !options.background)),
    ),
  )
