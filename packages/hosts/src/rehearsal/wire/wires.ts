export * as Wires from "./wires"
import { Chat } from "./chat"
import { GenerateContent } from "./generate-content"
import { Messages } from "./messages"
import { Responses } from "./responses"
import type { Wire } from "./wire"

export const all: readonly Wire.Interface[] = [Chat.wire, GenerateContent.wire, Messages.wire, Responses.wire]
