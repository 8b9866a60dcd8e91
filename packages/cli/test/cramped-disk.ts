import { execFileSync, spawnSync } from "node:child_process"
import { mkdirSync, rmSync, writeFileSync } from "node:fs"

/** A home folder whose disk a test can fill. Linux only. */
export interface CrampedDisk extends AsyncDisposable {
  /** Goes before a command that is to use the disk. */
  readonly prefix: () => string[]
  /** Where this process finds the home. */
  readonly view: string
  readonly fill: (servicePid: number) => void
  readonly free: (servicePid: number) => void
}

const UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]
const mount = (home: string) => ["sh", "-c", 'mount -t tmpfs -o size=8m tmpfs "$0" && echo && exec cat', home]

/** A small file system that only its own processes see, and that goes with them. */
async function smallFileSystem(home: string): Promise<CrampedDisk> {
  const holder = Bun.spawn([...UNSHARE, ...mount(home)], { stdin: "pipe" })
  await holder.stdout.getReader().read()
  const view = `/proc/${holder.pid}/root${home}`
  return {
    view,
    prefix: () => [Bun.which("nsenter")!, `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"],
    fill() {
      try {
        writeFileSync(`${view}/ballast`, Buffer.alloc(8 * 2 ** 20))
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error
      }
    },
    free: () => rmSync(`${view}/ballast`),
    [Symbol.asyncDispose]: async () => {
      await holder.stdin.end()
      await holder.exited
    },
  }
}

/** Where the system allows no such mount, a limit on file size fails the same writes. */
function fileSizeLimit(home: string): CrampedDisk {
  let bytes = "unlimited"
  const limit = (pid: number, to: string) => void execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${(bytes = to)}:`])
  return {
    view: home,
    prefix: () => [Bun.which("prlimit")!, `--fsize=${bytes}:`],
    fill: (pid) => limit(pid, "0"),
    free: (pid) => limit(pid, "unlimited"),
    [Symbol.asyncDispose]: async () => {},
  }
}

export async function crampedDisk(home: string): Promise<CrampedDisk> {
  mkdirSync(home)
  const canMount = spawnSync(UNSHARE[0]!, [...UNSHARE.slice(1), ...mount(home)]).status === 0
  return canMount ? smallFileSystem(home) : fileSizeLimit(home)
}
