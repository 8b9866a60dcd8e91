export * as Command from "./command"
import { NpmShim } from "./npm-shim"

export interface Options {
  readonly cwd: string
  /** The whole environment: nothing is inherited. */
  readonly env: NodeJS.ProcessEnv
  readonly stdin?: string
  readonly limitMs: number
  /** Ends the program as soon as a line of either of its outputs passes this. */
  readonly until?: (line: string) => boolean
}

export interface Result {
  /** Absent when the process was ended, as at its limit. */
  readonly exit: number | undefined
  readonly stdout: string
  readonly stderr: string
}

const IS_WINDOWS = process.platform === "win32"

/** Each program has a process group of its own, which the terminal's Ctrl-C does not reach. */
const running = new Set<() => void>()
process.once("exit", () => running.forEach((end) => end()))

/** A host from npm is often a launcher, and ending that alone would leave the real program spending. */
function endTree(pid: number): void {
  try {
    if (IS_WINDOWS) Bun.spawnSync(["taskkill", "/pid", String(pid), "/t", "/f"], { windowsHide: true })
    else process.kill(-pid, "SIGKILL")
  } catch {
    // It has ended by itself.
  }
}

async function watch(output: ReadableStream<Uint8Array>, onLine: (line: string) => void): Promise<string> {
  const decoder = new TextDecoder()
  const lines = [""]
  for await (const chunk of output) {
    const [rest = "", ...begun] = decoder.decode(chunk, { stream: true }).split("\n")
    lines[lines.length - 1] += rest
    for (const line of begun) {
      onLine(lines.at(-1)!)
      lines.push(line)
    }
  }
  return lines.join("\n")
}

/** Runs a program to its end, with no shell. Rejects only when it cannot be started. */
export async function run(command: readonly string[], { cwd, env, stdin, limitMs, until }: Options): Promise<Result> {
  const child = Bun.spawn(await NpmShim.bypass(command, env), {
    cwd,
    // Some hosts take their directory from PWD.
    env: { ...env, PWD: cwd },
    stdin: stdin === undefined ? "ignore" : new Blob([stdin]),
    stdout: "pipe",
    stderr: "pipe",
    detached: !IS_WINDOWS,
    windowsHide: true,
  })
  let ended = false
  const end = (): void => {
    if (!ended) endTree(child.pid)
    ended = true
  }
  const limit = setTimeout(end, limitMs)
  running.add(end)
  try {
    const read = (output: typeof child.stdout): Promise<string> =>
      until ? watch(output, (line) => until(line) && end()) : output.text()
    const [stdout, stderr] = await Promise.all([read(child.stdout), read(child.stderr), child.exited])
    return { exit: (ended ? undefined : child.exitCode) ?? undefined, stdout, stderr }
  } finally {
    clearTimeout(limit)
    running.delete(end)
  }
}
