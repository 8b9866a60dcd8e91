import { timingSafeEqual } from "node:crypto"
import { ApiError } from "@tenure/protocol/api-error"
import { Authorization } from "@tenure/protocol/middleware"
import { Effect, Layer, Redacted } from "effect"
import { Process } from "./process"

export const authorization = Layer.effect(
  Authorization,
  Effect.gen(function* () {
    const process = yield* Process.Service
    const expected = Buffer.from(process.token)
    return Authorization.of({
      bearer: (handler, { credential }) => {
        const given = Buffer.from(Redacted.value(credential))
        if (given.length === expected.length && timingSafeEqual(given, expected)) return handler
        const fault = given.length === 0 ? "The request has no bearer token." : "The bearer token is wrong."
        return Effect.fail(
          new ApiError.Unauthorized({ message: `${fault} The service's token is in daemon.json, in TE_HOME.` }),
        )
      },
    })
  }),
)
