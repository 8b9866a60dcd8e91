export * as Installed from "./installed"
import {
  chmodSync,
  copyFileSync,
  existsSync,
  linkSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { join } from "node:path"
import { Home } from "@tenure/client/link/home"
import type { Launch } from "@tenure/client/link/launch"
import { Self } from "../self"

export const FILE_NAME = process.platform === "win32" ? "tenure.exe" : "tenure"

const path = (home: string): string => join(home, "bin", FILE_NAME)
const stampPath = (home: string): string => join(home, "bin", "build")

/** Hosts run a copy of Tenure that lives in its home, so that moving or deleting the original breaks none of them. */
export const target = (home: string): Launch.Target => ({ home, command: [path(home)] })

export async function state(home: string): Promise<"missing" | "other" | "current"> {
  // This also finds out a copy that may not be run, as one from a backup that kept no modes.
  if (!Bun.which(path(home)) || !existsSync(stampPath(home))) return "missing"
  const build = Self.build ?? (await import("./compile")).Compile.fingerprint()
  return readFileSync(stampPath(home), "utf8") === build ? "current" : "other"
}

/** Makes the copy this very build. */
export async function place(home: string): Promise<void> {
  const { Compile } = await import("./compile")
  const source = Self.build ? process.execPath : await Compile.executable()
  const [file, draft, old] = [path(home), `${path(home)}.${process.pid}.new`, `${path(home)}.old`]
  Home.ensureFolder(join(home, "bin"))
  // A link saves the space, but only the build cache's file is never overwritten in place.
  const shareable = !Self.build && statSync(source).dev === statSync(home).dev
  if (shareable) linkSync(source, draft)
  else copyFileSync(source, draft)
  chmodSync(draft, 0o755)
  // Windows lets a running program be renamed, but not replaced.
  if (process.platform === "win32" && existsSync(file)) renameSync(file, old)
  renameSync(draft, file)
  rmSync(draft, { force: true })
  writeFileSync(stampPath(home), Self.build ?? Compile.fingerprint())
}
