export * as OwnFile from "./own-file"
import { existsSync, readFileSync, rmSync } from "node:fs"
import { Home } from "@tenure/client/link/home"

// A file that is Tenure's alone, such as a shim. Each edit returns the path if it changed anything.

export const holds = (path: string, text: string): boolean => existsSync(path) && readFileSync(path, "utf8") === text

export function put(path: string, text: string): string[] {
  if (holds(path, text)) return []
  Home.writePrivate(path, text)
  return [path]
}

export function remove(path: string): string[] {
  if (!existsSync(path)) return []
  rmSync(path, { recursive: true })
  return [path]
}
