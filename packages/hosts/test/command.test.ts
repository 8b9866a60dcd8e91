import { expect, onTestFinished, test } from "bun:test"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import cmdShim from "cmd-shim"
import { Command } from "../src/command"
import { NpmShim } from "../src/npm-shim"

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

test("a program behind npm's batch file gets arguments that cmd.exe could not pass on", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tenure npm shim "))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, "cli.js"), "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)))")
  writeFileSync(join(folder, "cli.exe"), "MZ")
  await cmdShim(join(folder, "cli.js"), join(folder, "bin", "script"))
  await cmdShim(join(folder, "cli.exe"), join(folder, "bin", "native"))

  const args = ['--settings={"a":true}', "100% & more\nlines"]
  const command = [join(folder, "bin", "script.cmd"), ...args]
  const { stdout } = await Command.run(command, { cwd: folder, env: process.env, limitMs: 100_000 })
  expect(JSON.parse(stdout)).toEqual(args)
  expect(await NpmShim.bypass([join(folder, "bin", "native.cmd"), "x"], {})).toEqual([join(folder, "cli.exe"), "x"])
})
