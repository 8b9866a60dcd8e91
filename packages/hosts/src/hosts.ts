export * as Hosts from "./hosts"
import type { Adapter } from "./adapter"
import { Claude } from "./claude/claude"
import { Codex } from "./codex/codex"
import { Opencode } from "./opencode/opencode"

export const all: readonly Adapter.Interface[] = [Opencode.adapter, Claude.adapter, Codex.adapter]

export const find = (name: string): Adapter.Interface | undefined => all.find((host) => host.name === name)
