export * as Files from "./files"
import { existsSync } from "node:fs"
import path from "node:path"
import type { Fact } from "@tenure/schema/fact"
import { Invocation } from "./mine/invocation"
import type { Lesson } from "./word/lesson"

/** A word that names a file: it has a folder in it, or ends as a file's name does. */
const FILE = /^(?!-)(?:[\w@.-]*\/[\w@./-]+|[\w.-]+\.(?:py|[cm]?[jt]s|sh|rb|txt|toml|json|ya?ml|ini|cfg|mk))$/
/** Programs that run from a file which their command does not name. */
const IMPLIED: Readonly<Record<string, readonly string[]>> = {
  make: ["Makefile", "makefile", "GNUmakefile"],
  just: ["justfile", "Justfile"],
  npm: ["package.json"],
  cargo: ["Cargo.toml"],
}

const exists = (root: string, file: string): boolean => existsSync(path.resolve(root, file))

/**
 * The files that a lesson rests on, from the top of the checkout. A word that only looks like a path is left out, by
 * asking whether the file is there. That says nothing of an old session or another machine's, so there the script that
 * was run is kept anyway.
 */
export function of({ quoted, works, folder = "" }: Lesson.Info, root: string, old: boolean): string[] {
  const place = (file: string): string => (path.isAbsolute(file) ? file : path.posix.join(folder, file))
  const split = (command: string): string[] => command.replaceAll("\\", "/").split(" ")
  const started = split(works ?? "")
  const words = [...quoted.flatMap(split), ...started].map((word) => word.split("=").at(-1)!)
  const named = words.filter((word) => FILE.test(word))
  const implied = Object.hasOwn(IMPLIED, started[0]!) ? IMPLIED[started[0]!]! : []
  const present = [...named, ...implied].map(place).filter((file) => exists(root, file))
  const script = started[Invocation.isInterpreter(started[0]!) || /^(?:source|\.)$/.test(started[0]!) ? 1 : 0] ?? ""
  const programs = (old || !existsSync(root)) && FILE.test(script) ? [place(script)] : []
  return [...new Set([...present, ...programs])]
}

/** A file of the fact that this checkout lacks. One that is not on this machine lacks nothing. */
export function missing(fact: Fact.Info, root: string): string | undefined {
  return fact.files.length > 0 && existsSync(root) ? fact.files.find((file) => !exists(root, file)) : undefined
}

/** Another branch or a fresh clone may lack a file that is not gone, so the checkout that had it decides. */
export function gone(fact: Fact.Info, root: string): string | undefined {
  const file = missing(fact, root)
  return file !== undefined && !exists(fact.checkout ?? root, file) ? file : undefined
}
