export * as CodexStage from "./stage"
import { join } from "node:path"
import type { Binary } from "../rehearsal/binary"
import { Player } from "../rehearsal/player"
import type { Sandbox } from "../rehearsal/sandbox"
import { CodexFolder } from "./folder"

export const PIN: Binary.Pin = { package: "@openai/codex", version: "0.177.4", bin: "codex" }

const MODEL = "gpt-5.5"

const config = (modelUrl: string): string => `model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.apps = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
stream_max_retries = 0
`

export async function create(sandbox: Sandbox.Interface, modelUrl: string): Promise<Player.Interface> {
  const program = await Player.provide(sandbox, PIN)
  sandbox.write(join(CodexFolder.locate(sandbox.env), "config.toml"), config(modelUrl))
  // Nobody is here to approve the hooks, and the sandbox holds none but those under test.
  const command = [
    "node",
    program,
    "exec",
    "--skip-git-repo-check",
    "--dangerously-bypass-hook-trust",
    `--model=${MODEL}`,
  ]
  const shell = (cmd: string): Player.Call => ({ name: "exec_command", args: { cmd, login: false } })
  return {
    model: MODEL,
    otherModel: "gpt-5.6-luna",
    shell,
    read: (path) => shell(`cat ${JSON.stringify(path)}`),
    run: (prompt, { resume, ...options } = {}) =>
      sandbox.run([...command, ...(resume ? ["resume", "--last"] : []), "-"], { stdin: prompt, ...options }),
  }
}
