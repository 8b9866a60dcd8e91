// npm runs this in its clone when it installs from a git URL, and then packs what `files` names.
const { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } = require("node:fs")
const { join } = require("node:path")
const { runScript } = require("./bootstrap.js")

const {
  npm_config_user_agent: installer = "",
  npm_config_global_prefix: prefix = "",
  _PACOTE_NO_PREPARE_: nested,
} = process.env
// `bun install` runs it too, and so does the install that npm nests inside its own.
if (!installer.startsWith("npm/") || nested) process.exit(0)

// With --global that nested install leaves a link to the clone, through which npm would unpack and then lose the files.
const destination = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "tenure")
const linked = existsSync(destination) && lstatSync(destination).isSymbolicLink()
if (
  linked &&
  realpathSync(destination) === realpathSync(".") &&
  process.env.npm_package_resolved?.includes("git-clone")
) {
  unlinkSync(destination)
  mkdirSync(destination)
}

runScript("packages/cli/script/build.ts", ["--no-tarball"])
