export * as ClaudeStage from "./stage"
import type { Binary } from "../rehearsal/binary"
import { Player } from "../rehearsal/player"
import type { Sandbox } from "../rehearsal/sandbox"

export const PIN: Binary.Pin = { package: "@anthropic-ai/claude-code", version: "2.1.358", bin: "claude" }

const MODEL = "claude-sonnet-4-5"

export async function create(sandbox: Sandbox.Interface, modelUrl: string): Promise<Player.Interface> {
  const program = await Player.provide(sandbox, PIN)
  Object.assign(sandbox.env, {
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_AUTH_TOKEN: "scripted-model-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  })
  const command = [program, "--print", `--model=${MODEL}`, "--allowedTools=Bash,Read,Write,Edit"]
  return {
    model: MODEL,
    otherModel: "claude-opus-4-5",
    shell: (text) => ({ name: "Bash", args: { command: text } }),
    read: (path) => ({ name: "Read", args: { file_path: path } }),
    run: (prompt, { resume, ...options } = {}) =>
      sandbox.run([...command, ...(resume ? ["--continue"] : [])], { stdin: prompt, ...options }),
  }
}
