export * as Command from "./command"

export interface Options {
  readonly cwd: string
  /** The whole environment: nothing is inherited. */
  readonly env: NodeJS.ProcessEnv
  readonly stdin?: string
  readonly limitMs: number
}

export interface Result {
  /** Absent when the process was ended, as at its limit. */
  readonly exit: number | undefined
  readonly stdout: string
  readonly stderr: string
}

/** Runs a program to its end, with no shell. Rejects only when it cannot be started. */
export async function run(command: readonly string[], { cwd, env, stdin, limitMs }: Options): Promise<Result> {
  const child = Bun.spawn([...command], {
    cwd,
    // Some hosts take their directory from PWD.
    env: { ...env, PWD: cwd },
    stdin: stdin === undefined ? "ignore" : new Blob([stdin]),
    stdout: "pipe",
    stderr: "pipe",
    timeout: limitMs,
    killSignal: "SIGKILL",
    windowsHide: true,
  })
  const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited])
  return { exit: child.exitCode ?? undefined, stdout, stderr }
}
