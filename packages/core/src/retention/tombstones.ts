export * as Tombstones from "./tombstones"
import { Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import type { Errors } from "../errors"
import { Sql } from "../store/sql"

/** What was forgotten and when, by digest alone. A host's own history still has it, and would bring it back. */
export interface Interface {
  /** Whether something that happened then, in one of these sessions or projects, was forgotten. Answers from memory. */
  readonly covers: (at: number, ...names: readonly (string | undefined)[]) => boolean
  /** Takes sessions' keys and projects' IDs. */
  readonly add: (at: number, names: readonly string[]) => Effect.Effect<void, Errors.Store>
  /** Picks up what another node added. */
  readonly reload: Effect.Effect<void, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Tombstones") {}

const digestOf = (name: string): string => Bun.SHA256.hash(name, "base64url")

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const times = new Map<string, number>()
    let latest = -1

    const reload = Effect.gen(function* () {
      for (const { digest, at } of yield* sql<{ digest: string; at: number }>`SELECT digest, at FROM tombstone`) {
        times.set(digest, at)
        latest = Math.max(latest, at)
      }
    })
    yield* reload

    const covers: Interface["covers"] = (at, ...names) =>
      at <= latest && names.some((name) => name !== undefined && at <= (times.get(digestOf(name)) ?? -1))

    const add: Interface["add"] = Effect.fn("Tombstones.add")(function* (at, names) {
      const added = names.map((name) => ({ digest: digestOf(name), at }))
      yield* Sql.inChunks(
        added,
        (chunk) => sql`INSERT INTO tombstone ${sql.insert(chunk)} ON CONFLICT (digest) DO UPDATE SET at = excluded.at`,
      )
      for (const { digest } of added) times.set(digest, at)
      latest = Math.max(latest, at)
    })

    return Service.of({ covers, add, reload })
  }),
)
