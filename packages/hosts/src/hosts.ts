export * as Hosts from "./hosts"
import type { Adapter } from "./adapter"
import { Claude } from "./claude/claude"
import { Codex } from "./codex/codex"
import { Copilot } from "./copilot/copilot"
import { Gemini } from "./gemini/gemini"
import { Opencode } from "./opencode/opencode"
import { Pi } from "./pi/pi"

export const all: readonly Adapter.Interface[] = [
  Opencode.adapter,
  Claude.adapter,
  Codex.adapter,
  Gemini.adapter,
  Copilot.adapter,
  Pi.adapter,
]

export const find = (name: string): Adapter.Interface | undefined => all.find((host) => host.name === name)
