import { Errors } from "@tenure/core/errors"
import { ApiError } from "@tenure/protocol/api-error"
import { Effect } from "effect"

type Answerable = ApiError.Invalid | ApiError.NotFound | ApiError.Conflict | ApiError.Unavailable

function translate(error: Errors.Any): Effect.Effect<never, Answerable> {
  const { message } = error
  switch (error._tag) {
    case "Core.Invalid":
      return Effect.fail(new ApiError.Invalid({ message }))
    case "Core.NotFound":
      return Effect.fail(new ApiError.NotFound({ message }))
    case "Core.Conflict":
      return Effect.fail(new ApiError.Conflict({ message }))
    case "SqlError": {
      const cause = Errors.explain(error)
      return Effect.andThen(Effect.logError(cause), Effect.fail(new ApiError.Unavailable({ message: cause })))
    }
  }
}

/** Gives core's errors their place in the API. */
export const answer = <A, R>(work: Effect.Effect<A, Errors.Any, R>): Effect.Effect<A, Answerable, R> =>
  Effect.catch(work, translate)
