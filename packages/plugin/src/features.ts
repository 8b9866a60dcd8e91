export * as Features from "./features"
import type { Feature } from "./feature"

export const all: readonly Feature.Create[] = []
