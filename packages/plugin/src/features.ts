export * as Features from "./features"
import { Delivery } from "./delivery/delivery"
import { Command } from "./facts/command"
import { Fixes } from "./facts/fixes"
import type { Feature } from "./feature"

/** Delivery comes last, so that no other edit removes a nudge. */
export const all: readonly Feature.Create[] = [Fixes.feature, Command.feature, Delivery.feature]
