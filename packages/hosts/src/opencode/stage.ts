export * as Stage from "./stage"
import { dirname, join } from "node:path"
import type { Command } from "../command"
import { Binary } from "../rehearsal/binary"
import { Sandbox } from "../rehearsal/sandbox"
import { Program } from "./program"

export type Line = Program.Line
export const LINES: readonly Line[] = ["2.x", "1.x"]

export const PINS: Readonly<Record<Line, Binary.Pin>> = {
  "2.x": { package: "@opencode/cli", version: "2.2.5", bin: "opencode" },
  "1.x": { package: "opencode-ai", version: "1.19.5", bin: "opencode" },
}

export interface RunOptions extends Partial<Command.Options> {
  /** `provider/model#variant`; `PAID` when absent. */
  readonly model?: string
  /** Goes on with this session. */
  readonly session?: string
  /** On 2.x, a server of this run's own, which ends with it, instead of the shared background service. */
  readonly standalone?: boolean
}

export interface Run extends Command.Result {
  readonly session: string
}

export interface Interface {
  readonly line: Line
  readonly program: string
  /** The path of opencode's config file. */
  readonly config: string
  /** A scripted call of the shell tool, whose name differs between the lines. */
  readonly shell: (command: string) => { readonly name: string; readonly args: unknown }
  /** One `opencode run`. */
  readonly run: (prompt: string, options?: RunOptions) => Promise<Run>
  readonly command: (...args: readonly string[]) => Promise<Command.Result>
}

export const PAID = "mock/paid#high"

const OFFLINE = {
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  // 1.x waits for an npm install in its config folder before it loads a plugin.
  npm_config_offline: "true",
}

/** The default model, `mock/free`, answers 429. `paid`, `other` and `cheap` work, and have prices. */
function baseConfig(modelUrl: string): object {
  const limit = { context: 200_000, output: 8000 }
  const priced = {
    limit,
    cost: { input: 3, output: 15, cache_read: 0.3 },
    variants: { high: { reasoningEffort: "high" }, low: { reasoningEffort: "low" } },
  }
  const mock = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${modelUrl}/v1`, apiKey: "unused" },
    models: { free: { limit }, paid: priced, other: priced, cheap: priced },
  }
  return { model: "mock/free", enabled_providers: ["mock"], provider: { mock } }
}

/** 1.x fetches its plugin types unless they seem to be there. A short run leaves that fetch's lock, which stalls the next for a minute. */
function skipDependencies(sandbox: Sandbox.Interface, folder: string): void {
  const manifest = { dependencies: { "@opencode-ai/plugin": "*" } }
  sandbox.write(join(folder, "package.json"), JSON.stringify(manifest))
  sandbox.write(join(folder, "package-lock.json"), JSON.stringify({ packages: { "": manifest } }))
  sandbox.write(join(folder, "node_modules", ".keep"), "")
}

/** Real opencode in a sandbox, on a scripted model. `config` goes on top of the base config. */
export async function create(
  sandbox: Sandbox.Interface,
  modelUrl: string,
  line: Line,
  config = {},
): Promise<Interface> {
  const program = await Binary.ensure(PINS[line])
  const command = (...args: readonly string[]): Promise<Command.Result> => sandbox.run([program, ...args])
  Object.assign(sandbox.env, OFFLINE, { TENURE_OPENCODE: program })
  const path = sandbox.write(
    join(sandbox.home, ".config", "opencode", "opencode.json"),
    JSON.stringify({ ...baseConfig(modelUrl), ...config }, null, 2),
  )
  if (line === "1.x") skipDependencies(sandbox, dirname(path))
  else {
    // The default port is the same under every HOME, and may be the user's own service.
    const { exit, stderr } = await command("service", "set", "port", String(Sandbox.freePort()))
    if (exit !== 0) throw new Error(`opencode's service could not be given a port of its own: ${stderr}`)
    sandbox.defer(() => command("service", "stop"))
  }
  return {
    line,
    program,
    config: path,
    command,
    shell: (text) => ({ name: line === "2.x" ? "shell" : "bash", args: { command: text } }),
    async run(prompt, { model = PAID, session, standalone, ...options } = {}) {
      const flags = [
        ...Program.modelFlags(line, model),
        ...(session ? ["--session", session] : []),
        ...(standalone && line === "2.x" ? ["--standalone"] : []),
      ]
      const result = await sandbox.run([program, "run", "--format", "json", ...flags, prompt], options)
      const id = Program.sessionIn(result.stdout)
      if (!id) throw new Error(`opencode ran no session (exit ${result.exit}): ${result.stderr}${result.stdout}`)
      return { ...result, session: id }
    },
  }
}
