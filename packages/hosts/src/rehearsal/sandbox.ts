export * as Sandbox from "./sandbox"
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, resolve } from "node:path"
import { Command } from "../command"

export interface Interface extends AsyncDisposable {
  readonly root: string
  /** The throw-away HOME. */
  readonly home: string
  /** Its `TE_HOME`. */
  readonly tenureHome: string
  /** An empty folder, where commands run unless told otherwise. */
  readonly project: string
  /** All that a command sees. Add to it freely. */
  readonly env: NodeJS.ProcessEnv
  /** Writes a file, and the folders above it. A relative path starts at the project. Returns the full path. */
  readonly write: (path: string, text: string) => string
  /** `options.env` goes on top of the sandbox's. */
  readonly run: (command: readonly string[], options?: Partial<Command.Options>) => Promise<Command.Result>
  /** Runs when the sandbox is disposed of, last first, before its files go. */
  readonly defer: (cleanUp: () => unknown) => void
}

const LIMIT_MS = 100_000
/** What a program needs in order to start at all. */
const INHERITED = /^(PATH|PATHEXT|SYSTEMROOT|WINDIR|COMSPEC)$/i

/** A place where a real host can run and touch nothing of the user's: no config, no key, no history. */
export function create(parent: string = tmpdir()): Interface {
  mkdirSync(parent, { recursive: true })
  const root = realpathSync.native(mkdtempSync(join(parent, "tenure-")))
  const folder = (name: string): string => {
    mkdirSync(join(root, name))
    return join(root, name)
  }
  const [home, project, temporary] = [folder("home"), folder("project"), folder("tmp")]
  const tenureHome = join(root, "tenure")
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, "AppData", "Roaming"),
    LOCALAPPDATA: join(home, "AppData", "Local"),
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    TE_HOME: tenureHome,
  }
  const cleanUps = new AsyncDisposableStack()
  cleanUps.defer(() => rmSync(root, { recursive: true, force: true, maxRetries: 10 }))
  return {
    root,
    home,
    tenureHome,
    project,
    env,
    write(path, text) {
      const file = resolve(project, path)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, text)
      return file
    },
    run: (command, options) =>
      Command.run(command, { cwd: project, limitMs: LIMIT_MS, ...options, env: { ...env, ...options?.env } }),
    defer: (cleanUp) => cleanUps.defer(cleanUp as () => void),
    [Symbol.asyncDispose]: () => cleanUps.disposeAsync(),
  }
}

/** A loopback port that was free a moment ago, for a host that cannot pick its own. */
export function freePort(): number {
  using listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } })
  return listener.port
}
