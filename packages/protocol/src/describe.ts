import type { Context } from "effect"
import { OpenApi } from "effect/http-api"

export const describe = (description: string): Context.Context<never> => OpenApi.annotations({ description })
