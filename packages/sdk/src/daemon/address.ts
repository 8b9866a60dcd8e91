export * as Address from "./address"
import { randomBytes, randomInt } from "node:crypto"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import { Server } from "@tenure/server/server"
import { Effect, Option, Schema } from "effect"

/** Below the ports that systems lend to outgoing connections, one of which could take ours while no service runs. */
const PORTS = [20_000, 32_000] as const
const ATTEMPTS = 20

const Info = Schema.Struct({ port: Schema.Int, token: Schema.String.check(Schema.isPattern(/^[\w-]{32,}$/)) })
type Info = typeof Info.Type

const path = (home: string): string => join(home, "address.json")

export const newToken = (): string => randomBytes(32).toString("base64url")

const load = (home: string): Effect.Effect<Info | undefined> =>
  Effect.try(() => new TextDecoder().decode(readFileSync(path(home)))).pipe(
    Effect.flatMap(Schema.decodeUnknownEffect(Schema.fromJsonString(Info))),
    Effect.option,
    Effect.map(Option.getOrUndefined),
  )

export const save = (home: string, address: Info): void => Home.writePrivate(path(home), JSON.stringify(address))

/** Listens on the port and with the token of last time, since hosts' HTTP hooks hold both. */
export const bind = Effect.fn("Address.bind")(function* (home: string, wanted: number | undefined, host?: string) {
  const last = yield* load(home)
  const port = wanted ?? last?.port
  const listenAnywhere = Effect.retry(
    Effect.suspend(() => Server.listen(randomInt(...PORTS), host)),
    { times: ATTEMPTS },
  )
  const listenThere = port === undefined ? listenAnywhere : Server.listen(port, host)
  const server = yield* wanted === undefined ? Effect.catch(listenThere, () => listenAnywhere) : listenThere
  const lostPort = wanted === undefined && last && Server.portOf(server) !== last.port ? last.port : undefined
  // Whatever took the old port may have been sent the old token.
  const address: Info = { port: Server.portOf(server), token: last && lostPort === undefined ? last.token : newToken() }
  if (address.port !== last?.port) save(home, address)
  return { server, ...address, lostPort }
})
