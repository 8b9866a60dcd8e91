import { describe, expect, test } from "bun:test"
import { existsSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { Install } from "@tenure/hosts/opencode/install"
import { Stage } from "@tenure/hosts/opencode/stage"
import { Succession } from "@tenure/sdk/daemon/succession"
import { World } from "./world"

describe.each([...Stage.LINES])("opencode %s", (line) => {
  test("install keeps the user's config and plugin, TE_DISABLE turns Tenure off, and uninstall undoes it", async () => {
    await using world = World.create()
    const { sandbox } = world
    const home = (sandbox.env.TE_HOME = join(sandbox.root, "Zoë's state"))
    sandbox.defer(() => Succession.vacate(home))
    const opencode = await Stage.create(sandbox, world.model.url, line)
    const loaded = join(sandbox.root, "loaded")
    const mark = `require("node:fs").writeFileSync(${JSON.stringify(loaded)}, "")`
    const own = dirname(
      sandbox.write("../own/index.js", `${mark}\nexport default { id: "own", setup() {}, server: () => ({}) }`),
    )
    const list = `"${line === "2.x" ? "plugins" : "plugin"}": [${JSON.stringify(own)},]`
    const before = `{\r\n  "$schema": "https://opencode.ai/config.json",\r\n  // note\r\n  ${list},\r\n}\r\n`
    const config = sandbox.write(`${opencode.config}c`, before)
    const doctor = async () => (await world.tenure(["doctor"])).stdout

    await world.json("install", "opencode")
    expect(await world.json<unknown[]>("install", "opencode")).toMatchObject([{ changed: [] }])
    await opencode.run("Unwatched", { standalone: true, env: { TE_DISABLE: "1" } })
    rmSync(loaded)
    const { session } = await opencode.run("Watched", { standalone: true })

    expect(existsSync(loaded)).toBe(true)
    expect(await world.json<unknown[]>("sessions")).toMatchObject([{ id: session }])
    expect(await doctor()).toMatch(/ok +opencode +installed/)
    sandbox.write(Install.pluginFile(home), "older")
    expect(await doctor()).toMatch(/FAIL +opencode .*tenure install opencode/)
    rmSync(join(dirname(Install.pluginFile(home)), "tui.js"))
    expect(await doctor()).toMatch(/FAIL +opencode .*tui\.js is missing/)
    await world.json("uninstall", "opencode")
    expect(readFileSync(config, "utf8")).toBe(before)
    expect(existsSync(dirname(Install.pluginFile(home)))).toBe(false)
  })
})
