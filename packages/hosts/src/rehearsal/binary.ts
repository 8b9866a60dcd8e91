export * as Binary from "./binary"
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"
import { Command } from "../command"
import { Sandbox } from "./sandbox"

/** A host as its makers publish it on npm. */
export interface Pin {
  readonly package: string
  readonly version: string
  /** The key in the package's `bin`. */
  readonly bin: string
}

const INSTALL_LIMIT_MS = 600_000

export const cache = (): string =>
  process.env.TENURE_HOST_CACHE ?? join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tenure", "hosts")

async function npm(cwd: string, env: NodeJS.ProcessEnv, ...args: readonly string[]): Promise<string> {
  const program = Bun.which("npm")
  if (!program) throw new Error("npm is not on the PATH, and it is what fetches the hosts.")
  const { exit, stdout, stderr } = await Command.run([program, ...args], {
    cwd,
    env,
    limitMs: INSTALL_LIMIT_MS,
  })
  if (exit !== 0) throw new Error(`npm ${args.join(" ")} failed: ${stderr.trim()}`)
  return stdout.trim()
}

/** Installs beside the folder and renames, so that of several processes one wins and none sees half an install. */
async function install(name: string, version: string, folder: string): Promise<void> {
  const draft = mkdtempSync(`${folder}.draft-`)
  try {
    const manifest = { private: true, dependencies: { [name]: version }, allowScripts: { [name]: true } }
    writeFileSync(join(draft, "package.json"), JSON.stringify(manifest))
    // Fetching needs the user's npm settings. A host's install script runs the host, so it gets nothing of the user's.
    await npm(draft, process.env, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock")
    await using sandbox = Sandbox.create()
    // The host's alone: a dependency's may want a compiler and a download.
    await npm(draft, sandbox.env, "rebuild", name, "--offline", "--no-update-notifier")
    renameSync(draft, folder)
  } catch (error) {
    if (!existsSync(folder)) throw error
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
}

/** The path of the host's program, fetched on first use. `TENURE_HOSTS=newest` takes the latest release instead. */
export async function ensure(pin: Pin): Promise<string> {
  mkdirSync(cache(), { recursive: true })
  const newest = process.env.TENURE_HOSTS === "newest"
  const version = newest ? await npm(cache(), process.env, "view", pin.package, "version") : pin.version
  const folder = join(cache(), `${pin.package.replace("/", "+")}@${version}`)
  if (!existsSync(folder)) await install(pin.package, version, folder)
  const installed = join(folder, "node_modules", pin.package)
  const { bin } = (await Bun.file(join(installed, "package.json")).json()) as { bin: string | Record<string, string> }
  return join(installed, typeof bin === "string" ? bin : bin[pin.bin]!)
}
