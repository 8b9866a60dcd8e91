export * as Identity from "./identity"
import { execFile } from "node:child_process"
import { realpath, stat } from "node:fs/promises"
import { homedir } from "node:os"
import path from "node:path"
import { promisify } from "node:util"
import { Remote } from "./remote"

export interface Info {
  /** The address of the repository's remote, such as `github.com/acme/shop`; else the path of its main folder. */
  readonly id: string
  /** The top of the checkout that holds the directory; outside a repository, the directory itself. */
  readonly root: string
  /** What the repository was known by while it had no remote. */
  readonly formers?: readonly Former[]
}

export interface Former {
  readonly id: string
  /** When the repository was made, in Unix ms; 0 where the file system does not say. */
  readonly since: number
}

type Repository = Pick<Required<Info>, "id" | "formers">

const GIT_TIMEOUT_MS = 5000
/** A clone of a local clone is the same project. The limit also ends a circle of remotes. */
const MAX_LOCAL_HOPS = 4

/** Never fails: a folder that is gone, or that git cannot read, is a project of its own. */
export async function of(directory: string): Promise<Info> {
  if (!path.isAbsolute(directory)) return { id: directory, root: directory }
  const { existing, whole } = await resolve(path.resolve(directory))
  const [root, found] = await Promise.all([git(existing, "rev-parse", "--show-toplevel"), repository(existing, 0)])
  if (root === undefined || found === undefined) return { id: whole, root: whole }
  // Dotfiles kept in git do not make everything under the home folder one project.
  const isHome = path.resolve(root) === (await resolve(homedir())).whole
  return isHome ? { id: whole, root: whole } : { ...found, root: path.resolve(root) }
}

async function repository(directory: string, hops: number): Promise<Repository | undefined> {
  const [common, remotes] = await Promise.all([
    git(directory, "rev-parse", "--git-common-dir"),
    git(directory, "remote", "--verbose"),
  ])
  if (common === undefined) return undefined
  const main = withoutGitFolder(path.resolve(directory, common))
  const remote = mainRemote(remotes ?? "")
  if (remote === undefined || hops === MAX_LOCAL_HOPS) return { id: main, formers: [] }
  const made = await stat(path.resolve(directory, common)).catch(() => undefined)
  const own = { id: main, since: Math.floor(made?.birthtimeMs ?? 0) }
  if ("address" in remote) return { id: remote.address, formers: [own] }
  const { existing, whole } = await resolve(path.resolve(main, remote.path))
  const source = existing === whole ? await repository(whole, hops + 1) : undefined
  const id = source?.id ?? withoutGitFolder(whole)
  return { id, formers: [own, ...(source?.formers ?? [])].filter((former) => former.id !== id) }
}

function mainRemote(listing: string): Remote.Info | undefined {
  const remotes = Array.from(listing.matchAll(/^(\S+)\t(.+) \(fetch\)/gm), ([, name, url = ""]) => ({ name, url }))
  const chosen = remotes.find(({ name }) => name === "origin") ?? remotes[0]
  return chosen && Remote.parse(chosen.url)
}

function withoutGitFolder(folder: string): string {
  return path.basename(folder) === ".git" ? path.dirname(folder) : folder
}

/** Follows links in as much of the path as still exists. */
async function resolve(target: string): Promise<{ existing: string; whole: string }> {
  for (let folder = target; ; folder = path.dirname(folder)) {
    const existing = await realpath(folder).catch(() => undefined)
    if (existing !== undefined) return { existing, whole: path.join(existing, path.relative(folder, target)) }
    if (folder === path.dirname(folder)) return { existing: target, whole: target }
  }
}

async function git(directory: string, ...args: string[]): Promise<string | undefined> {
  // A command run from a git hook inherits variables that point at that hook's repository.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_COMMON_DIR: undefined }
  try {
    const options = { env, timeout: GIT_TIMEOUT_MS, windowsHide: true }
    return (await promisify(execFile)("git", ["-C", directory, ...args], options)).stdout.trimEnd()
  } catch {
    return undefined
  }
}
