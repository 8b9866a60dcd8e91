export * as Tokens from "./tokens"
import { createHash, randomBytes } from "node:crypto"
import type { Team } from "@tenure/schema/team"
import { Clock, Context, Effect, Layer } from "effect"
import { SqlClient } from "effect/sql/SqlClient"
import { Errors } from "../errors"

const PREFIX = "tenure_"

/** The tokens of a team's members and runners. */
export interface Interface {
  readonly create: (name: string, role: Team.Role) => Effect.Effect<Team.NewToken, Errors.Conflict | Errors.Store>
  readonly list: Effect.Effect<Team.Token[], Errors.Store>
  readonly revoke: (name: string) => Effect.Effect<Team.Token, Errors.NotFound | Errors.Store>
  /** Asks the store each time, so that a revocation holds on every node at once. */
  readonly find: (secret: string) => Effect.Effect<Team.Token | undefined, Errors.Store>
}

export class Service extends Context.Service<Service, Interface>()("@tenure/Tokens") {}

type Row = Omit<Team.Token, "revoked_at"> & { readonly revoked_at: number | null }

const fromRow = (row: Row): Team.Token => ({ ...row, revoked_at: row.revoked_at ?? undefined })

/** A secret is 256 random bits, so a slow hash would add nothing. */
const hashOf = (secret: string): string => createHash("sha256").update(secret).digest("hex")

export const layer = Layer.effect(
  Service,
  Effect.gen(function* () {
    const sql = yield* SqlClient
    const columns = sql.literal("name, role, created_at, revoked_at")

    const create: Interface["create"] = Effect.fn("Tokens.create")(function* (name, role) {
      const token = PREFIX + randomBytes(32).toString("base64url")
      const row = { name, role, hash: hashOf(token), created_at: yield* Clock.currentTimeMillis }
      const [made] = yield* sql<Row>`INSERT INTO token ${sql.insert(row)} ON CONFLICT (name) DO UPDATE
        SET role = excluded.role, hash = excluded.hash, created_at = excluded.created_at, revoked_at = NULL
        WHERE token.revoked_at IS NOT NULL RETURNING ${columns}`
      if (made) return { ...fromRow(made), token }
      return yield* new Errors.Conflict({ message: `"${name}" has a token. To replace it, revoke it first.` })
    })

    const revoke: Interface["revoke"] = Effect.fn("Tokens.revoke")(function* (name) {
      const [row] =
        yield* sql<Row>`UPDATE token SET revoked_at = COALESCE(revoked_at, ${yield* Clock.currentTimeMillis})
        WHERE name = ${name} RETURNING ${columns}`
      if (row) return fromRow(row)
      return yield* new Errors.NotFound({ message: `No token is named "${name}". \`tenure token\` lists them.` })
    })

    const find: Interface["find"] = (secret) =>
      secret.startsWith(PREFIX)
        ? Effect.map(
            sql<Row>`SELECT ${columns} FROM token WHERE hash = ${hashOf(secret)}`,
            ([row]) => row && fromRow(row),
          )
        : Effect.undefined

    const list = Effect.map(sql<Row>`SELECT ${columns} FROM token ORDER BY name`, (rows) => rows.map(fromRow))
    return Service.of({ create, list, revoke, find })
  }),
)
