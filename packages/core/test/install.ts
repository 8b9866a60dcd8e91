// Gets the programs that tests need.
import { spawnSync } from "node:child_process"

/** Does nothing where the program is missing. */
export function run(program: string, ...args: string[]): void {
  if (Bun.which(program))
    spawnSync(program, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } })
}

/** Does nothing but as root on a system with apt. */
export function fromDebian(name: string): void {
  if (process.getuid?.() !== 0) return
  run("apt-get", "update")
  run("apt-get", "install", "--yes", "--no-install-recommends", name)
}
