import { afterAll, expect, test } from "bun:test"
import { execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import path from "node:path"
import { Identity } from "../src/project/identity"
import { Remote } from "../src/project/remote"

const top = realpathSync(mkdtempSync(path.join(tmpdir(), "tenure-identity-")))
afterAll(() => rmSync(top, { recursive: true, force: true }))

const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd, stdio: "pipe" })

function repository(name: string, remote?: string) {
  const folder = path.join(top, name)
  mkdirSync(path.join(folder, "src"), { recursive: true })
  git(folder, "init")
  git(folder, "commit", "--allow-empty", "-m", "first")
  if (remote) git(folder, "remote", "add", "origin", remote)
  return folder
}

test.each([undefined, "https://example.com/acme/shop.git"])("checkouts share an id (remote %p)", async (remote) => {
  const shop = repository(remote ? "hosted" : "local", remote)
  git(shop, "worktree", "add", `${shop}-fix`)
  git(top, "clone", shop, `${shop}-clone`)
  const folders = [shop, path.join(shop, "src"), path.join(shop, "gone"), `${shop}-fix`, `${shop}-clone`]
  const found = await Promise.all(folders.map(Identity.of))
  expect(found.map(({ id }) => id)).toEqual(folders.map(() => (remote ? "example.com/acme/shop" : shop)))
  expect(found.map(({ root }) => root)).toEqual([shop, shop, shop, `${shop}-fix`, `${shop}-clone`])
})

test("folders of one name with other remotes, or with none, are other projects", async () => {
  const folders = [
    repository("x/api", "git@example.com:x/api.git"),
    repository("y/api", "git@example.com:y/api.git"),
    repository("v/api"),
    repository("w/api"),
    path.join(top, "gone/api"),
    top,
  ]
  const found = await Promise.all(folders.map(Identity.of))
  expect(new Set(found.map(({ id }) => id)).size).toBe(folders.length)
})

test.each([
  "git@example.com:Acme/Shop.git",
  "ssh://git@example.com:2222/acme/shop",
  "https://token@example.com/acme/shop/",
  "https://user:p/a#s@s@example.com/acme/shop.git?token=abc",
])("%s is the same address, with no credential", (url) => {
  expect(Remote.parse(url)).toEqual({ address: "example.com/acme/shop" })
})
