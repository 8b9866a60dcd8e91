// Runs the checks, then each package's tests from its own folder, and prints one total.
import { readdirSync } from "node:fs"
import { join } from "node:path"

const TEST_TIMEOUT_MS = 120_000
const named = process.argv.slice(2)
const total = { pass: 0, fail: 0, skip: 0 }

async function run(title: string, args: string[], cwd: string): Promise<{ ok: boolean; output: string }> {
  console.log(`\n== ${title}`)
  const env = { ...process.env, NO_COLOR: "1", TURBO_TELEMETRY_DISABLED: "1" }
  const child = Bun.spawn([process.execPath, ...args], { cwd, env, stdout: "inherit", stderr: "pipe" })
  let output = ""
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    output += text
    process.stdout.write(text)
  }
  return { ok: (await child.exited) === 0, output }
}

async function check(title: string, args: string[], cwd: string): Promise<void> {
  if (!(await run(title, args, cwd)).ok) total.fail++
}

async function test(name: string): Promise<void> {
  const { ok, output } = await run(name, ["test", `--timeout=${TEST_TIMEOUT_MS}`], join("packages", name))
  const count = (word: string): number =>
    Number([...output.matchAll(new RegExp(`^\\s*(\\d+) ${word}$`, "gm"))].at(-1)?.[1] ?? 0)
  total.pass += count("pass")
  total.skip += count("skip")
  total.fail += ok ? 0 : Math.max(1, count("fail"))
}

if (named.length === 0) {
  await check("format, lint and types", ["run", "check"], ".")
  await check("generated client", ["run", "generate", "--check"], join("packages", "client"))
}
await check("PostgreSQL", [join("test", "postgres", "programs.ts")], join("packages", "core"))
await check("Chromium", [join("test", "chromium.ts")], join("packages", "web"))
for (const name of named.length > 0 ? named : readdirSync("packages").sort()) await test(name)

console.log(`\n${total.pass} passed, ${total.fail} failed${total.skip > 0 ? `, ${total.skip} skipped` : ""}`)
// Other systems lack what a few tests are about, such as file modes.
const wronglySkipped = total.skip > 0 && Boolean(process.env.CI) && process.platform === "linux"
if (wronglySkipped) console.log("CI skips nothing, so that is a failure.")
process.exit(total.fail > 0 || wronglySkipped ? 1 : 0)
