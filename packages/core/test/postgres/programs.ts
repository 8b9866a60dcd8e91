// Finds PostgreSQL's programs. Run as a script, it first gets them where it can, and says so when it cannot.
import { existsSync, readdirSync, realpathSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { fromDebian, run } from "../install"

const DEBIAN = "/usr/lib/postgresql"
/** Outside the checkout, which the user that root's server runs as may not be able to read. */
const CONDA = join(tmpdir(), `tenure-postgresql-${process.getuid?.() ?? "user"}`)

/** The folder that holds `initdb` and `postgres`. */
export function locate(): string | undefined {
  const onPath = Bun.which("initdb")
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : []
  const folders = [
    ...(onPath ? [dirname(realpathSync(onPath))] : []),
    ...versions.map((version) => join(DEBIAN, version, "bin")),
    join(CONDA, "bin"),
  ]
  return folders.find((folder) => Bun.which("postgres", { PATH: folder }))
}

if (import.meta.main) {
  if (!locate())
    run("micromamba", "create", "--yes", "--prefix", CONDA, "--override-channels", "-c", "conda-forge", "postgresql")
  if (!locate()) fromDebian("postgresql")
  console.log(
    locate() ??
      "PostgreSQL is missing, so every test that needs it is SKIPPED. Install it (Debian: apt install postgresql), or put micromamba on the PATH.",
  )
}
