export * as Compile from "./compile"
import { createHash } from "node:crypto"
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { Bundle } from "@tenure/hosts/bundle"
import { PageBuild } from "@tenure/sdk/dashboard/page-build"

const CHECKOUT = join(import.meta.dir, "..", "..", "..", "..")
const CACHE = join(CHECKOUT, ".cache", "build")

/** Names the sources of this checkout as they stand. */
export function fingerprint(): string {
  const hash = createHash("sha256")
  const sources = [...new Bun.Glob("packages/*/src/**").scanSync(CHECKOUT)].sort()
  for (const path of ["package.json", "bun.lock", ...sources])
    hash.update(path).update(readFileSync(join(CHECKOUT, path)))
  return hash.digest("hex").slice(0, 16)
}

async function compile(outfile: string, build: string): Promise<void> {
  const names = Object.keys(Bundle.ENTRIES) as Bundle.Name[]
  const bundles = Object.fromEntries(
    await Promise.all(names.map(async (name) => [name, await Bundle.build(name)] as const)),
  )
  await Bun.build({
    entrypoints: [join(import.meta.dir, "..", "main.ts")],
    // It runs inside users' projects, whose files must have no say in it.
    compile: { outfile, autoloadDotenv: false, autoloadBunfig: false },
    define: {
      TENURE_BUILD: JSON.stringify(build),
      TENURE_BUNDLES: JSON.stringify(bundles),
      TENURE_PAGE: JSON.stringify(await PageBuild.files()),
    },
    // With splitting, a hook loads its own few modules and none of the rest.
    splitting: true,
    bytecode: true,
    format: "esm",
    minify: true,
  })
}

/** The path of this checkout's single executable for this platform, built unless the sources are as last time. */
export async function executable(): Promise<string> {
  const build = fingerprint()
  // Bun gives a Windows executable this ending anyway, and elsewhere it does no harm.
  const built = join(CACHE, `${build}.exe`)
  if (existsSync(built)) return built
  mkdirSync(CACHE, { recursive: true })
  for (const old of readdirSync(CACHE)) if (!old.startsWith(build)) rmSync(join(CACHE, old), { force: true })
  const draft = join(CACHE, `${build}-${process.pid}.exe`)
  await compile(draft, build)
  renameSync(draft, built)
  return built
}
