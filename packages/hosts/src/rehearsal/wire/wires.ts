export * as Wires from "./wires"
import { Chat } from "./chat"
import type { Wire } from "./wire"

export const all: readonly Wire.Interface[] = [Chat.wire]
