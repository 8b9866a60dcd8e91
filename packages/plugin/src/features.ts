export * as Features from "./features"
import { Cuts } from "./context/cuts"
import { Delivery } from "./delivery/delivery"
import { Command } from "./facts/command"
import { Fixes } from "./facts/fixes"
import type { Feature } from "./feature"

/** Cuts come last: their edit can remove a message, which moves the results that the others edit. */
export const all: readonly Feature.Create[] = [Fixes.feature, Command.feature, Delivery.feature, Cuts.feature]
