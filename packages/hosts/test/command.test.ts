import { expect, test } from "bun:test"
import { Command } from "../src/command"

/** Like a host's npm launcher: it waits for the real program, which holds the output open until it is ended. */
const LAUNCHER = [
  process.execPath,
  "-e",
  `Bun.spawnSync([process.execPath, "-e", "console.log('pid', process.pid); setInterval(() => {}, 1000)"], { stdout: "inherit" })`,
]
const options = { cwd: import.meta.dir, env: {} }

test("`until` ends the program behind a launcher too", async () => {
  const { exit, stdout } = await Command.run(LAUNCHER, {
    ...options,
    limitMs: 100_000,
    until: (line) => line.startsWith("pid"),
  })
  expect(exit).toBeUndefined()
  expect(stdout).toStartWith("pid")
})

test("the limit holds although the program behind a launcher keeps the output open", async () => {
  expect((await Command.run(LAUNCHER, { ...options, limitMs: 500 })).exit).toBeUndefined()
})

test("watched output comes back whole", async () => {
  const script = `process.stdout.write("é\\n".repeat(100000) + "last"); process.exitCode = 3`
  const result = await Command.run([process.execPath, "-e", script], {
    ...options,
    limitMs: 100_000,
    until: (line) => line !== "é",
  })
  expect(result).toEqual({ exit: 3, stdout: `${"é\n".repeat(100_000)}last`, stderr: "" })
})
