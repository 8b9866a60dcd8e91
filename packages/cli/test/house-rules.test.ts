import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { basename, join } from "node:path"

const root = join(import.meta.dir, "..", "..", "..")
const read = (path: string) => readFileSync(join(root, path), "utf8")
const files = (pattern: string) => [...new Bun.Glob(pattern).scanSync(root)].map((path) => path.replaceAll("\\", "/"))
const sources = files("packages/*/src/**/*.{ts,tsx}").filter((path) => !path.includes("/generated"))
const matching = (paths: string[], pattern: RegExp) => paths.filter((path) => pattern.test(read(path)))
const under = (...prefixes: string[]) =>
  sources.filter((path) => prefixes.some((prefix) => path.startsWith(`packages/${prefix}`)))

test("file names are kebab-case, and none is a barrel", () => {
  expect(
    sources.filter(
      (path) => !/^[a-z0-9]+(-[a-z0-9]+)*(\.d)?\.tsx?$/.test(basename(path)) || basename(path) === "index.ts",
    ),
  ).toEqual([])
})

test("a module re-exports only itself", () => {
  const others = sources.filter((path) =>
    [...read(path).matchAll(/^export \* .*from "(.*)"/gm)].some(
      ([, from]) => from !== `./${basename(path).replace(/\.tsx?$/, "")}`,
    ),
  )
  expect(others).toEqual([])
})

test("contracts are readonly and unversioned, and use the package's own optional", () => {
  const contracts = under("schema", "protocol").filter((path) => !path.endsWith("/optional.ts"))
  expect(matching(contracts, /Schema\.(mutable|Any\b|optional)|\b(const|class|type) \w*V2\b/)).toEqual([])
})

test("no handler provides services", () => {
  expect(matching(under("server/src/handlers"), /Effect\.provide/)).toEqual([])
})

test("core, protocol and server never branch on a host's name", () => {
  expect(
    matching(under("core", "protocol", "server"), /(===|!==|case) "(opencode|claude|codex|gemini|copilot|pi)"/),
  ).toEqual([])
})

test("each package has its own typecheck", () => {
  expect(files("packages/*/package.json").filter((path) => !JSON.parse(read(path)).scripts?.typecheck)).toEqual([])
})

test("the lockfile names no registry", () => {
  expect(read("bun.lock")).not.toContain("://")
})

test("tests refuse to run from the root", () => {
  const { exitCode, stderr } = Bun.spawnSync([process.execPath, "test"], { cwd: root })
  expect([exitCode, stderr.toString()]).toEqual([1, expect.stringContaining("do-not-run-tests-from-root")])
})
