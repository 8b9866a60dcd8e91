// Fills dist/ with this platform's executable, and a package tarball that npm can install with no script and no Bun.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { description, license, name, version } from "../../../package.json"
import { Compile } from "../src/executable/compile"
import { Installed } from "../src/executable/installed"

const root = join(import.meta.dir, "..", "..", "..")
const { values } = parseArgs({
  options: { out: { type: "string", default: join(root, "dist") }, tarball: { type: "boolean", default: true } },
  allowNegative: true,
})
const dist = resolve(values.out)
const staging = join(dist, "package")
const { platform, arch } = process

rmSync(staging, { recursive: true, force: true })
mkdirSync(staging, { recursive: true })
const built = await Compile.executable()
// A manifest names one file for every platform, and Windows runs only this ending.
copyFileSync(built, join(staging, "tenure.exe"))

if (values.tarball) {
  const executable = join(dist, Installed.FILE_NAME)
  const tarball = join(dist, `${name}-${version}-${platform}-${arch}.tgz`)
  const manifest = { name, version, description, license, bin: { tenure: "tenure.exe" }, os: [platform], cpu: [arch] }
  writeFileSync(join(staging, "package.json"), JSON.stringify(manifest, null, 2))
  for (const file of ["LICENSE", "README.md"]) copyFileSync(join(root, file), join(staging, file))
  await Bun.$`${process.execPath} pm pack --quiet --gzip-level 4 --filename ${tarball}`.cwd(staging).quiet()
  rmSync(staging, { recursive: true })
  rmSync(executable, { force: true })
  copyFileSync(built, executable)
  console.log(`${executable}\n${tarball}`)
}
