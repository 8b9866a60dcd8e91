import { expect, test } from "bun:test"
import { Bundle } from "../../hosts/src/bundle"

test("the bundle imports only Node's own modules, and holds no Effect", async () => {
  const code = await Bundle.build("opencode")
  const { imports, exports } = new Bun.Transpiler({ loader: "js" }).scan(code)

  expect(imports.filter(({ path }) => !path.startsWith("node:"))).toEqual([])
  expect(exports).toEqual(["default"])
  expect(code).not.toMatch(/effect\/|~effect/)
  expect(code.length).toBeLessThan(200_000)
})
