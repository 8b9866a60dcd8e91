export * as Place from "./place"
import { existsSync, realpathSync } from "node:fs"
import path from "node:path"
import type { Attempt } from "./mine/attempt"

/** Places a call's directory in its checkout, whose root has its links resolved while a host's paths may not. */
export function of(root: string, directory: string): Attempt.Place {
  const inside = path.relative(root, existsSync(directory) ? realpathSync(directory) : directory)
  // An agent may have moved to another worktree, whose top is the best guess.
  if (inside.startsWith("..") || path.isAbsolute(inside)) return { root: directory, directory }
  return { root: path.join(directory, path.relative(path.join(root, inside), root)), directory }
}

/** Remembers the last answer, since a session seldom moves. */
export function finder(root: string): (directory: string) => Attempt.Place {
  let last: Attempt.Place | undefined
  return (directory) => (last?.directory === directory ? last : (last = of(root, directory)))
}
