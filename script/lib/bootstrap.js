// Gets the pinned Bun and the dependencies, on a machine that has only Node and npm.
const { spawnSync } = require("node:child_process")
const { createHash } = require("node:crypto")
const { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } = require("node:fs")
const { delimiter, dirname, join } = require("node:path")

const root = join(__dirname, "..", "..")
const windows = process.platform === "win32"
const bunVersion = require("../../package.json").packageManager.split("@")[1]
const bunFolder = join(root, ".cache", `bun-${bunVersion}`)
const bun = join(bunFolder, windows ? "bun.exe" : "bun")

function run(command, args, options) {
  // Progress goes to standard error, so that `--json` output stays clean on first use.
  const result = spawnSync(command, args, { stdio: ["ignore", 2, 2], ...options })
  if (result.status === 0) return
  console.error(`tenure: \`${command} ${args.join(" ")}\` failed: ${result.error?.message ?? `exit ${result.status}`}`)
  process.exit(1)
}

function bunPackage() {
  const musl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime
  const system = windows ? "windows" : process.platform
  return `@oven/bun-${system}-${process.arch === "arm64" ? "aarch64" : process.arch}${musl ? "-musl" : ""}`
}

function installBun() {
  console.error(`tenure: getting Bun ${bunVersion}`)
  mkdirSync(dirname(bunFolder), { recursive: true })
  const staging = mkdtempSync(`${bunFolder}-`)
  const name = bunPackage()
  writeFileSync(join(staging, "package.json"), JSON.stringify({ dependencies: { [name]: bunVersion } }))
  // An install from a git URL passes its own --global and --prefix down.
  // On Windows npm is a batch file, which only a shell can start.
  run("npm", ["install", "--global=false", "--prefix=.", "--ignore-scripts", "--loglevel=error"], {
    cwd: staging,
    shell: windows,
  })
  if (!existsSync(bun)) renameSync(join(staging, "node_modules", name, "bin"), bunFolder)
  rmSync(staging, { recursive: true })
}

/** Returns the path of Bun, and an environment that has it first on the PATH. */
function bootstrap() {
  if (!existsSync(bun)) installBun()
  const stamp = join(root, "node_modules", ".lockfile-hash")
  const hash = createHash("sha256")
    .update(readFileSync(join(root, "bun.lock")))
    .digest("hex")
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== hash) {
    run(bun, ["install", "--frozen-lockfile", "--ignore-scripts"], { cwd: root })
    writeFileSync(stamp, hash)
  }
  const pathKey = Object.keys(process.env).find((key) => key.toUpperCase() === "PATH") ?? "PATH"
  return { root, bun, env: { ...process.env, [pathKey]: `${bunFolder}${delimiter}${process.env[pathKey]}` } }
}

/** Runs one of the project's scripts on Bun, from the root, and exits as it does. */
function runScript(script, args) {
  const { env } = bootstrap()
  process.exit(spawnSync(bun, [join(root, script), ...args], { cwd: root, env, stdio: "inherit" }).status ?? 1)
}

module.exports = { bootstrap, runScript }
