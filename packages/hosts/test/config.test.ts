import { afterAll, expect, test } from "bun:test"
import { existsSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import {
  type Arbitrary,
  assert,
  boolean,
  constant,
  constantFrom,
  option,
  property,
  record,
  subarray,
  tuple,
} from "fast-check"
import { ConfigFile } from "../src/config/config-file"
import { Sandbox } from "../src/rehearsal/sandbox"

const sandbox = Sandbox.create()
afterAll(() => sandbox[Symbol.asyncDispose]())

let serial = 0
function config(text?: string) {
  const path = join(sandbox.project, `${serial++}.jsonc`)
  if (text !== undefined) writeFileSync(path, text)
  const file: ConfigFile.Info = {
    path,
    home: sandbox.tenureHome,
    isOurs: ({ value }) => JSON.stringify(value).includes("tenure"),
  }
  return { file, text: () => readFileSync(path, "utf8") }
}

const plugin = { path: ["plugin"], value: "tenure" }
const hooks = ["Start", "Stop"].map((name) => ({ path: ["hooks", name], value: { run: ["tenure", name] } }))

test("installing twice keeps a comment, a trailing comma and another plugin, with one entry", () => {
  const { file, text } = config('{\n  "plugin": [\n    "other", // note\n  ],\n}\n')
  expect(ConfigFile.put(file, [plugin])).toEqual([file.path])
  expect(ConfigFile.put(file, [plugin])).toEqual([])
  expect(text()).toBe('{\n  "plugin": [\n    "other", // note\n    "tenure",\n  ],\n}\n')
})

test("an entry of an older install is replaced", () => {
  const { file } = config('{"plugin": ["old/tenure", "other"]}')
  ConfigFile.put(file, [plugin])
  expect(ConfigFile.read(file.path)).toEqual({ plugin: ["other", "tenure"] })
})

test("a file that install made goes again", () => {
  const { file } = config()
  ConfigFile.put(file, hooks)
  expect(ConfigFile.entries(file)).toEqual(hooks)
  expect(ConfigFile.remove(file)).toEqual([file.path])
  expect(existsSync(file.path)).toBe(false)
  expect(ConfigFile.remove(file)).toEqual([])
})

test("the user's edits between install and uninstall survive", () => {
  const { file, text } = config()
  ConfigFile.put(file, [plugin])
  writeFileSync(file.path, text().replace('"tenure"', '// mine\n"tenure", "mine"').replace("{", '{"model": "m",'))
  ConfigFile.remove(file)
  expect(ConfigFile.read(file.path)).toEqual({ model: "m", plugin: ["mine"] })
  expect(text()).toContain("// mine")
})

test.each([
  ['{\n"plugin": [', /not valid JSON .* line 2/],
  ['{"plugin": "one"}', /"plugin" is not an array/],
  ["[]", /top level is not an object/],
  [Buffer.from("\uFEFF{}", "utf16le"), /utf-8|byte/i],
])("a file that cannot be edited is left untouched: %#", (content, cause) => {
  const { file } = config()
  writeFileSync(file.path, content)
  expect(() => ConfigFile.put(file, [plugin])).toThrow(cause)
  expect(readFileSync(file.path).equals(Buffer.from(content))).toBe(true)
})

test.skipIf(process.platform === "win32")("a link stays a link, and the mode stays", () => {
  const real = config("{}")
  const { file } = config()
  const { mode } = statSync(real.file.path)
  symlinkSync(real.file.path, file.path)
  ConfigFile.put(file, [plugin])
  expect(lstatSync(file.path).isSymbolicLink()).toBe(true)
  expect(real.text()).toContain("tenure")
  expect(statSync(real.file.path).mode).toBe(mode)
})

const gap = constantFrom("", "", " ", "\n", "\n\n\t", " // a, note \n  ", "/* ], */")
const container = (brackets: string, members: Arbitrary<string[]>) =>
  tuple(members, gap, gap, gap, boolean()).map(([items, first, between, last, trailing]) => {
    const comma = trailing && items.length > 0 ? "," : ""
    return `${brackets[0]}${first}${items.join(`,${between}`)}${between}${comma}${last}${brackets[1]}`
  })
const object = (fields: Record<string, Arbitrary<string>>) =>
  container(
    "{}",
    record(fields, { requiredKeys: [] }).map((held) =>
      Object.entries(held).map(([key, text]) => `"${key}": ${String(text)}`),
    ),
  )
const list = container("[]", subarray(['"a"', '{"b": []}', "1"]))
const document = tuple(
  constantFrom("", "\uFEFF"),
  gap,
  option(object({ plugin: list, hooks: object({ Stop: list, Other: list }), model: constant('"m"') })),
  gap,
  constantFrom("\n", "\r\n"),
).map(([bom, before, root, after, eol]) => (bom + before + (root ?? "") + after).replaceAll("\n", eol))

test("install, a second install and uninstall restore any file byte for byte", async () => {
  await assert(
    property(document, (original) => {
      const { file, text } = config(original)
      ConfigFile.put(file, [plugin, hooks[0]!])
      ConfigFile.put(file, [plugin, ...hooks])
      expect(ConfigFile.entries(file)).toHaveLength(3)
      if (original.includes("\r\n")) expect(text()).not.toMatch(/[^\r]\n/)
      ConfigFile.remove(file)
      expect(text()).toBe(original)
    }),
    { seed: 1, numRuns: 400 },
  )
})
