import { timingSafeEqual } from "node:crypto"
import { Errors } from "@tenure/core/errors"
import { Caller } from "@tenure/core/team/caller"
import { Tokens } from "@tenure/core/team/tokens"
import { ApiError } from "@tenure/protocol/api-error"
import { Authorization } from "@tenure/protocol/middleware"
import { Effect, Layer, Redacted } from "effect"
import { Process } from "./process"
import { Roles } from "./roles"

const ADVICE = "Use the one in daemon.json, in TE_HOME, or one from `tenure token create`."

export const authorization = Layer.effect(
  Authorization,
  Effect.gen(function* () {
    const process = yield* Process.Service
    const tokens = yield* Tokens.Service
    const expected = Buffer.from(process.token)

    const identify = Effect.fnUntraced(function* (secret: string, operation: string) {
      const token = yield* Effect.mapError(
        tokens.find(secret),
        (error) => new ApiError.Unavailable({ message: Errors.explain(error) }),
      )
      if (!token) {
        const fault = secret === "" ? "The request has no bearer token." : "The bearer token is wrong."
        return yield* new ApiError.Unauthorized({ message: `${fault} ${ADVICE}` })
      }
      const { name, role, revoked_at } = token
      if (revoked_at !== undefined)
        return yield* new ApiError.Unauthorized({ message: `The token of "${name}" is revoked.` })
      if (!Roles.allows(role, operation))
        return yield* new ApiError.Forbidden({
          message: `The token of "${name}" has the role ${role}, which may not use ${operation}.`,
        })
      return { owner: name, admin: role === "admin" }
    })

    return Authorization.of({
      bearer: (handler, { credential, group, endpoint }) => {
        const secret = Redacted.value(credential)
        const given = Buffer.from(secret)
        if (given.length === expected.length && timingSafeEqual(given, expected)) return handler
        return Effect.flatMap(identify(secret, `${group.identifier}.${endpoint.identifier}`), (caller) =>
          Effect.provideService(handler, Caller.Current, caller),
        )
      },
    })
  }),
)
