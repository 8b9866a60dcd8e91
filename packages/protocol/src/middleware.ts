import { HttpApiMiddleware, HttpApiSecurity } from "effect/http-api"
import { ApiError } from "./api-error"

export class Authorization extends HttpApiMiddleware.Service<Authorization>()("@tenure/Authorization", {
  security: { bearer: HttpApiSecurity.bearer },
  error: [ApiError.Unauthorized, ApiError.Forbidden, ApiError.Unavailable],
}) {}

/** Turns whatever goes wrong under a handler into an answer that names the cause. */
export class Failures extends HttpApiMiddleware.Service<Failures>()("@tenure/Failures", {
  error: [ApiError.Invalid, ApiError.NotFound, ApiError.Conflict, ApiError.TooLarge, ApiError.Unavailable],
}) {}
